package encoder

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A member is one of a team of goroutines that share each step of a pass.
// On two processors, a question takes 10.6 ms with a team and 14.4 ms without.
type member struct {
	place, teamSize int
	// steps counts those that this member has finished, and teamSteps those of all.
	steps     int
	teamSteps *atomic.Int64
}

func runTeam(size int, work func(*member)) {
	var members sync.WaitGroup
	var steps atomic.Int64
	for place := range size {
		members.Go(func() { work(&member{place: place, teamSize: size, teamSteps: &steps}) })
	}
	members.Wait()
}

// share is this member's part of a count, in whole units.
func (m *member) share(count, unit int) span {
	return span{count / unit * m.place / m.teamSize * unit, count / unit * (m.place + 1) / m.teamSize * unit}
}

// awaitTeam returns when all have finished this step. It stays awake, since waking takes as long as a step.
func (m *member) awaitTeam() {
	m.steps++
	for m.teamSteps.Add(1); int(m.teamSteps.Load()) < m.steps*m.teamSize; {
		runtime.Gosched()
	}
}
