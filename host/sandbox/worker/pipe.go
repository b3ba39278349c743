package worker

import (
	"bufio"
	"encoding/binary"
	"io"
	"syscall"
	"time"

	"rockpool/wit"
)

// Pipe frames messages as a 32-bit length, a kind and a payload.
type Pipe struct {
	in  *bufio.Reader
	out *bufio.Writer
	// file is what Await watches, and restUntil when it may do so again.
	file      syscall.RawConn
	restUntil time.Time
}

// NewPipe wraps one end's reader and writer.
func NewPipe(in io.Reader, out io.Writer) *Pipe {
	p := &Pipe{in: bufio.NewReader(in), out: bufio.NewWriter(out)}
	if file, ok := in.(syscall.Conn); ok {
		p.file, _ = file.SyscallConn()
	}
	return p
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
	kind, size, err := p.receiveHeader(limit)
	if err != nil {
		return 0, nil, err
	}
	payload := make([]byte, size)
	_, err = io.ReadFull(p.in, payload)
	return kind, payload, err
}

func (p *Pipe) receiveHeader(limit int) (kind Kind, size int, err error) {
	var header [5]byte
	_, err = io.ReadFull(p.in, header[:])
	if size = int(binary.LittleEndian.Uint32(header[:])); err == nil && size > limit {
		err = wit.ErrMalformed
	}
	return Kind(header[4]), size, err
}

// Await comes before a Receive, when the other side often sends sooner than a sleeping process wakes.
// It stays awake for a moment. "Read 4 KB" takes 0.19 ms with it, and 0.26 ms without.
func (p *Pipe) Await() {
	const patience = 500 * time.Microsecond
	start := time.Now()
	if p.file == nil || p.in.Buffered() > 0 || start.Before(p.restUntil) {
		return
	}
	_ = p.file.Control(func(fd uintptr) { watch(fd, start.Add(patience)) })
	if took := time.Since(start); took > 3*patience { // the machine is busy, and a sleeper gets its turn sooner
		p.restUntil = start.Add(min(20*took, time.Second))
	}
}
