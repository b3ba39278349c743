package worker

import (
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// budget is the memory limit, shared by the module and Extism's own kernel.
// Wazero's page limit would apply to each alone.
type budget struct {
	left      uint64
	exhausted bool
}

// Allocate reserves address space, so that growing never copies and unused pages cost nothing.
func (b *budget) Allocate(_, limit uint64) experimental.LinearMemory {
	space, _ := unix.Mmap(-1, 0, int(min(limit, b.left)), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return &memory{budget: b, space: space} // without space, the first Reallocate fails
}

type memory struct {
	budget *budget
	space  []byte
	size   uint64
}

func (m *memory) Reallocate(size uint64) []byte {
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
func (*memory) Free() {}
