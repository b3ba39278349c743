package security

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

var (
	kills = flag.Int("kills", 42, "how often TestCrashes kills the host or its workers")
	seed  = flag.Uint64("seed", 1, "the seed of TestCrashes")
)

// A subject is one module's data, and the ways to change it.
type subject interface {
	kinds() []string
	// state reads the data from the disk, and fails if any of it is torn.
	state() tree
	// plan makes a call of this kind, or of another if that is not possible now, and applies it to state.
	plan(kind string, state tree) func(*kit.Session) kit.Result
	// check looks at whatever else must hold after a kill.
	check(before, after tree)
	// agrees requires that a new process sees the state.
	agrees(s *kit.Session, state tree)
}

func TestCrashes(t *testing.T) {
	t.Parallel()
	t.Log("seed", *seed)
	h := kit.NewHome(t, args{"notes": args{"organize": true}, "memory": args{"maxItems": 100_000}})
	require.Zero(t, h.Run("warm").Code)
	c := crasher{t: t, home: h, random: rand.New(rand.NewPCG(*seed, 0)), took: map[string]time.Duration{}, outcomes: map[string]int{}}
	var rounds []func(victim string)
	for _, s := range []subject{&noteWrites{Home: h, random: c.random}, &briefWrites{Home: h}, &memoryWrites{Home: h, random: c.random}} {
		for _, kind := range s.kinds() {
			rounds = append(rounds, func(victim string) { c.round(s, kind, victim) })
		}
	}
	victims := []string{"host", "workers", "both"}
	for i := range *kills {
		rounds[i%len(rounds)](victims[i/len(rounds)%len(victims)])
	}
	t.Logf("%d kills in %d kinds of write: %v", *kills, len(rounds), c.outcomes)
}

type crasher struct {
	t        *testing.T
	home     *kit.Home
	random   *rand.Rand
	took     map[string]time.Duration
	outcomes map[string]int
}

// round starts a host on what the last kill left, and kills again during a write of the given kind.
func (c *crasher) round(s subject, kind, victim string) {
	session := c.home.Serve("--gateway")
	defer session.Close()
	state := s.state()
	s.agrees(session, state)
	started := time.Now()
	s.plan(kind, state)(session).OK()
	c.requireOneOf(s.state(), state)
	if took := time.Since(started); c.took[kind] == 0 || took < c.took[kind] {
		c.took[kind] = took
	}

	host := session.Cmd.Process.Pid
	workers := children(host)
	targets := map[string][]int{"host": {host}, "workers": workers, "both": append([]int{host}, workers...)}[victim]
	killed := make(chan struct{})
	var before tree
	var result kit.Result
	// Writes follow each other until one meets the kill.
	for armed, done := false, false; !done; armed = true {
		before = maps.Clone(state)
		call := s.plan(kind, state)
		if kind == "index" { // the plan itself has made this change
			before = state
		}
		if !armed {
			time.AfterFunc(time.Duration(c.random.Int64N(int64(c.took[kind]*3/2))), func() {
				kill(targets...)
				close(killed)
			})
		}
		result = call(session)
		select {
		case <-killed:
			done = true
		default:
			done = result.Failed
		}
	}
	<-killed
	if victim != "workers" {
		_ = session.Cmd.Wait()
	}
	requireEnded(c.t, workers)

	found := s.state()
	switch {
	case !result.Failed || strings.Contains(result.Text, "already changed a file"):
		c.requireOneOf(found, state)
	case result.Err == nil:
		result.Fails("No file was changed")
		c.requireOneOf(found, before)
	default:
		require.NotEqual(c.t, "workers", victim, "the host did not survive its workers: %v", result.Err)
		for name, text := range found {
			if strings.HasSuffix(kind, "append") && strings.HasPrefix(text, before[name]) && strings.HasPrefix(state[name], text) {
				state[name] = text // the tail that was never reported may be torn
			}
		}
		c.requireOneOf(found, before, state)
	}
	s.check(before, found)
	switch {
	case !result.Failed:
		c.outcomes["answered"]++
	case kind == "index":
		c.outcomes["cut off while indexing"]++
	case maps.Equal(found, before):
		c.outcomes["cut off before the change"]++
	default:
		c.outcomes["cut off after the change"]++
	}
}

func (c *crasher) requireOneOf(found tree, allowed ...tree) {
	c.t.Helper()
	if slices.ContainsFunc(allowed, func(state tree) bool { return maps.Equal(found, state) }) {
		return
	}
	for _, pair := range [][2]tree{{found, allowed[0]}, {allowed[0], found}} {
		for name, content := range pair[0] {
			if other, ok := pair[1][name]; !ok || other != content {
				c.t.Fatalf("lost, torn or repeated: %.60q has %d bytes on disk and should have %d", name, len(found[name]), len(allowed[0][name]))
			}
		}
	}
}
