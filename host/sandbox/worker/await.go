package worker

import (
	"syscall"
	"time"
)

const (
	patience   = time.Millisecond
	maxBackoff = 1024
)

// Await comes before a Receive in the middle of a call. The other side then
// usually answers sooner than a sleeping processor wakes, so staying awake for
// a moment halves a small call's time. When it does not pay, because calls are
// long or the machine is busy, it is tried less and less often.
func (p *Pipe) Await() {
	if p.skip > 0 {
		p.skip--
		return
	}
	if p.raw == nil || p.in.Buffered() > 0 {
		return
	}
	start, inTime := time.Now(), false
	_ = p.raw.Control(func(fd uintptr) { inTime = watch(fd, patience) })
	switch {
	case inTime:
		p.backoff -= (p.backoff + 15) / 16
	case time.Since(start) > 2*patience: // another process took the processor, which costs far more than sleeping
		p.backoff = min(4*p.backoff+16, maxBackoff)
		p.skip = p.backoff
	default:
		p.backoff = min(p.backoff+2, maxBackoff)
		p.skip = p.backoff
	}
}

// waiter is what Await remembers.
type waiter struct {
	raw           syscall.RawConn
	skip, backoff int
}
