package mcp

import (
	"bytes"
	"strconv"
	"sync"
	"sync/atomic"
)

// parcels carry a result's large data past the SDK, straight to the transport.
// The host has checked it, and encoding/json would scan it again, five times slower.
type parcels struct {
	last    atomic.Uint64
	waiting sync.Map
}

const (
	smallestParcel = 1 << 10
	// ticketStart is how a Result with a ticket begins once it is encoded.
	ticketStart = `{"ticket":`
)

// leave swaps a result's data for a ticket.
func (p *parcels) leave(result *Result) {
	if len(result.StructuredContent) >= smallestParcel {
		result.Ticket = p.last.Add(1)
		p.waiting.Store(strconv.FormatUint(result.Ticket, 10), []byte(result.StructuredContent))
		result.StructuredContent = nil
	}
}

// collect returns the parts of an encoded result, with its data back in place of the ticket.
func (p *parcels) collect(encoded []byte) [][]byte {
	after, ok := bytes.CutPrefix(encoded, []byte(ticketStart))
	if !ok {
		return [][]byte{encoded}
	}
	comma := bytes.IndexByte(after, ',')
	stored, _ := p.waiting.LoadAndDelete(string(after[:comma]))
	data := stored.([]byte)
	// A line end can only be blank space in valid JSON, and would end the message.
	for _, end := range []byte("\r\n") {
		if bytes.IndexByte(data, end) >= 0 {
			data = bytes.ReplaceAll(data, []byte{end}, nil)
		}
	}
	return [][]byte{[]byte(`{"structuredContent":`), data, after[comma:]}
}
