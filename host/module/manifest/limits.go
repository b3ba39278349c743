package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// What a module gets unless it asks for more, and the most that it may ask for.
const (
	DefaultTimeout   = 30 * time.Second
	MaxTimeout       = 10 * time.Minute
	DefaultMemoryMiB = 512
	MinMemoryMiB     = 16
	MaxMemoryMiB     = 4096
	MaxWorkers       = 8
)

// Limits is the time, memory and workers that a module asks for.
type Limits struct {
	TimeoutMs Value[int64] `json:"timeoutMs,omitzero"`
	MemoryMiB int64        `json:"memoryMiB,omitempty"`
	Workers   int          `json:"workers,omitempty"`
}

// Timeout is the deadline of one call.
func (l Limits) Timeout(settings Settings) time.Duration {
	ms := min(l.TimeoutMs.Get(settings), MaxTimeout.Milliseconds())
	if ms <= 0 {
		return DefaultTimeout
	}
	return time.Duration(ms) * time.Millisecond
}

// Memory is each worker's memory limit in bytes.
func (l Limits) Memory() int64 { return cmp.Or(l.MemoryMiB, DefaultMemoryMiB) << 20 }

// Workers has a name for each worker that the module may have: those that its tools and commands
// name, and "" for each of the rest.
func (m *Manifest) Workers() []string {
	names := m.workersNamed()
	for len(names) < m.Limits.Workers {
		names = append(names, "")
	}
	return names
}

// workersNamed has each name once. It has "" if some tool or command names no worker.
func (m *Manifest) workersNamed() []string {
	var names []string
	for _, tool := range m.Tools {
		names = append(names, tool.Worker)
	}
	for _, command := range m.Commands {
		names = append(names, command.Worker)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m *Manifest) checkLimits() error {
	mib, workers, needed := m.Limits.MemoryMiB, cmp.Or(m.Limits.Workers, 1), len(m.workersNamed())
	switch {
	case mib != 0 && (mib < MinMemoryMiB || mib > MaxMemoryMiB):
		return fmt.Errorf("memoryMiB must be from %d to %d", MinMemoryMiB, MaxMemoryMiB)
	case workers < 1 || workers > MaxWorkers:
		return fmt.Errorf("workers must be from 1 to %d", MaxWorkers)
	case workers < needed:
		return fmt.Errorf(`workers must be at least %d: one for each "worker" that is named, and one for whatever names none`, needed)
	}
	return m.Limits.TimeoutMs.Check(m, "integer")
}
