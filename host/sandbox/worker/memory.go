package worker

import (
	"runtime/debug"
	"time"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// ReleaseMemorySoon gives back the memory that loading a module took, once the first answer is out.
// An idle process would keep it for minutes. In `make bench`, "Resident memory after one read" is
// 81 MB with this in host and worker, and 113 MB without.
func ReleaseMemorySoon() { time.AfterFunc(100*time.Millisecond, debug.FreeOSMemory) }

// memoryBudget is the memory limit, shared by the module and Extism's own kernel.
// Wazero's page limit would apply to each alone.
type memoryBudget struct {
	left      uint64
	exhausted bool
}

// Allocate reserves address space, so that growing never copies and unused pages cost nothing.
func (b *memoryBudget) Allocate(_, limit uint64) experimental.LinearMemory {
	space, _ := unix.Mmap(-1, 0, int(min(limit, b.left)), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return &linearMemory{budget: b, space: space} // without space, the first Reallocate fails
}

// linearMemory is one Wasm memory, which grows inside its reserved space.
type linearMemory struct {
	budget *memoryBudget
	space  []byte
	size   uint64
}

func (m *linearMemory) Reallocate(size uint64) []byte {
	if size > m.size {
		growth := size - m.size
		if growth > m.budget.left || size > uint64(len(m.space)) ||
			unix.Mprotect(m.space[m.size:size], unix.PROT_READ|unix.PROT_WRITE) != nil {
			m.budget.exhausted = true
			return nil
		}
		m.budget.left -= growth
		m.size = size
	}
	return m.space[:size:size]
}

// Free has nothing to do: a worker ends with its instance.
func (*linearMemory) Free() {}
