package worker

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"

	"rockpool/host/module/manifest"
	"rockpool/host/sandbox/lockdown"
	"rockpool/wit"
)

// Kind says what a frame on the pipe between host and worker holds. Values
// below Setup are a request for the function at that index of Options.Functions.
type Kind byte

// The frame kinds.
const (
	// From the host.
	Setup Kind = 0xf0 + iota
	Wasm
	Call
	Reply

	// From the worker.
	Loaded
	Log
	Return
	Crash
)

// Options is the payload of a Setup frame.
type Options struct {
	ABI manifest.ABI
	// CompiledDir holds this module's native code and no other's.
	CompiledDir string
	// Walls are those to raise. With Probe, the worker only tries them, in CompiledDir, and exits.
	Walls lockdown.Walls
	Probe bool
	// CompileOnly fills CompiledDir and exits. No guest code runs.
	CompileOnly bool
	Settings    string
	MemoryBytes int64
	// Functions are the host functions to link.
	Functions []string
}

var errTooLarge = fmt.Errorf("it sent a message over the limit of %d MiB", wit.MaxRead>>20)

// Pipe frames messages as a 32-bit length, a kind and a payload.
type Pipe struct {
	in  *bufio.Reader
	out *bufio.Writer
}

// NewPipe wraps one end's reader and writer.
func NewPipe(in io.Reader, out io.Writer) *Pipe {
	return &Pipe{in: bufio.NewReader(in), out: bufio.NewWriter(out)}
}

// Send writes a frame.
func (p *Pipe) Send(kind Kind, payload []byte) error {
	// Flush reports the error of either write.
	_, _ = p.out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(payload))), byte(kind)))
	_, _ = p.out.Write(payload)
	return p.out.Flush()
}

// Receive reads a frame of at most limit bytes.
func (p *Pipe) Receive(limit int) (Kind, []byte, error) {
	var header [5]byte
	if _, err := io.ReadFull(p.in, header[:]); err != nil {
		return 0, nil, err
	}
	size := int(binary.LittleEndian.Uint32(header[:]))
	if size > limit {
		return 0, nil, wit.ErrMalformed
	}
	payload := make([]byte, size)
	_, err := io.ReadFull(p.in, payload)
	return Kind(header[4]), payload, err
}
