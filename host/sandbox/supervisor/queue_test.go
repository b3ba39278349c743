package supervisor

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	read   = Needs{ReadOnly: true}
	change = Needs{}
	search = Needs{ReadOnly: true, Worker: "index"}
)

func TestWhichCallsStart(t *testing.T) {
	for name, c := range map[string]struct {
		arrivals []Needs
		started  []bool
	}{
		"reads share the unnamed workers":      {[]Needs{read, read, read}, []bool{true, true, false}},
		"nothing overtakes a change":           {[]Needs{change, change, read, search}, []bool{true, false, false, false}},
		"a change waits for a short read":      {[]Needs{read, change, read}, []bool{true, false, false}},
		"a read does not wait for an indexing": {[]Needs{search, search, read}, []bool{true, false, true}},
		"nor does a change":                    {[]Needs{search, search, change}, []bool{true, false, true}},
	} {
		s := New(Spec{Workers: []string{"", "", "index"}})
		for _, needs := range c.arrivals {
			s.Enqueue(needs)
		}
		for i, turn := range s.queue {
			require.Equal(t, c.started[i], turn.slot != nil, "%s: call %d", name, i)
		}
	}
}

// Calls arrive, run long, end and give up at random.
func TestOrderHoldsWhateverHappens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := New(Spec{Workers: []string{"", "", "index"}})
	var turns []*Turn
	for range 5000 {
		switch event := random.IntN(5); {
		case len(turns) == 0 || event < 2 && len(turns) < 12:
			turns = append(turns, s.Enqueue([]Needs{read, read, change, search, {Worker: "index"}}[random.IntN(5)]))
		case event == 2:
			turns[0].markLong()
		default:
			at := random.IntN(len(turns))
			turns[at].Leave()
			turns = slices.Delete(turns, at, at+1)
		}
		taken, changeAhead := map[*slot]bool{}, false
		for i, turn := range turns {
			require.True(t, i > 0 || turn.slot != nil, "the first call waits")
			if turn.slot != nil {
				require.False(t, changeAhead, "a call overtook a change")
				require.False(t, taken[turn.slot], "two calls have one worker")
				require.Equal(t, turn.needs.Worker, turn.slot.name)
				taken[turn.slot] = true
			}
			changeAhead = changeAhead || !turn.needs.ReadOnly
		}
	}
}

func TestWaitEndsOnCancelAndAFullQueueRefuses(t *testing.T) {
	s := New(Spec{Workers: []string{""}})
	for range MaxQueue - 1 {
		s.Enqueue(change)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, run(ctx, s, read, nothing), context.Canceled)
	s.Enqueue(change)
	require.ErrorIs(t, run(t.Context(), s, read, nothing), ErrBusy)
}
