package worker

import (
	"bufio"
	"encoding/binary"
	"io"
	"syscall"

	"rockpool/wit"
)

// Kind says what a frame on the pipe between host and worker holds. Values
// below Setup are a request for the function at that index of wit.Imports.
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
	// CompiledDir holds this module's native code and no other's.
	CompiledDir string
	// CompileOnly fills CompiledDir and exits. No guest code runs.
	CompileOnly bool
	Settings    string
	MemoryBytes int64
}

// Pipe frames messages as a 32-bit length, a kind and a payload.
type Pipe struct {
	in      *bufio.Reader
	out     io.Writer
	scratch []byte
	waiter
}

const (
	headerSize = 5
	pipeBuffer = 16 << 10
)

// NewPipe wraps one end's reader and writer.
func NewPipe(in io.Reader, out io.Writer) *Pipe {
	p := &Pipe{in: bufio.NewReaderSize(in, pipeBuffer), out: out}
	if file, ok := in.(syscall.Conn); ok {
		p.raw, _ = file.SyscallConn()
	}
	return p
}

// Send writes a frame. A small one takes a single write, so that it wakes the reader once.
func (p *Pipe) Send(kind Kind, payload []byte) error {
	head := payload[:min(len(payload), pipeBuffer)]
	p.scratch = append(binary.LittleEndian.AppendUint32(p.scratch[:0], uint32(len(payload))), byte(kind))
	p.scratch = append(p.scratch, head...)
	_, err := p.out.Write(p.scratch)
	if err == nil && len(payload) > len(head) {
		_, err = p.out.Write(payload[len(head):])
	}
	return err
}

// Receive reads a frame of at most limit bytes, into buf if that is large enough.
func (p *Pipe) Receive(buf []byte, limit int) (Kind, []byte, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(p.in, header[:]); err != nil {
		return 0, nil, err
	}
	size := int(binary.LittleEndian.Uint32(header[:]))
	if size > limit {
		return 0, nil, wit.ErrMalformed
	}
	if size > cap(buf) {
		buf = make([]byte, size)
	}
	_, err := io.ReadFull(p.in, buf[:size])
	return Kind(header[4]), buf[:size], err
}

// Recycle keeps a buffer for the next message unless it has grown large.
func Recycle(buf []byte) []byte {
	if cap(buf) > 1<<20 {
		return nil
	}
	return buf[:0]
}
