package supervisor

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"rockpool/host/sandbox/lockdown"
)

func TestAWallIsGivenUpOnlyForItsOwnLastingFailure(t *testing.T) {
	both, one, none := lockdown.Walls{Landlock: true, Seccomp: true}, lockdown.Walls{Seccomp: true}, lockdown.Walls{}
	failure := errors.New("it failed")
	for name, c := range map[string]struct {
		failures map[lockdown.Walls]int
		want     Verdict
		decided  bool
	}{
		"all hold":          {nil, Verdict{Walls: both}, true},
		"one does not":      {map[lockdown.Walls]int{both: 9}, Verdict{one, failure}, true},
		"none does":         {map[lockdown.Walls]int{both: 9, one: 9}, Verdict{none, failure}, true},
		"a passing failure": {map[lockdown.Walls]int{both: 1, one: 1}, Verdict{Walls: both}, true},
		"nothing runs":      {map[lockdown.Walls]int{both: 9, one: 9, none: 9}, Verdict{Walls: both}, false},
	} {
		verdict, decided := chooseWalls([]lockdown.Walls{both, one, none}, func(walls lockdown.Walls) error {
			if c.failures[walls] > 0 {
				c.failures[walls]--
				return failure
			}
			return nil
		})
		assert.Equal(t, c.want, verdict, name)
		assert.Equal(t, c.decided, decided, name)
	}
}
