package manifest

import (
	"cmp"
	"time"
)

// What a module gets unless it asks for more, and the most that it may ask for.
const (
	DefaultTimeout   = 30 * time.Second
	MaxTimeout       = 10 * time.Minute
	DefaultMemoryMiB = 512
	MinMemoryMiB     = 16
	MaxMemoryMiB     = 4096
)

// Limits is the time and memory that a module asks for.
type Limits struct {
	TimeoutMs Value[int64] `json:"timeoutMs,omitzero"`
	MemoryMiB int64        `json:"memoryMiB,omitempty"`
}

// Timeout is the deadline of one call.
func (l Limits) Timeout(settings Settings) time.Duration {
	ms := min(l.TimeoutMs.Get(settings), MaxTimeout.Milliseconds())
	if ms <= 0 {
		return DefaultTimeout
	}
	return time.Duration(ms) * time.Millisecond
}

// Memory is the module's memory limit in bytes.
func (l Limits) Memory() int64 { return cmp.Or(l.MemoryMiB, DefaultMemoryMiB) << 20 }
