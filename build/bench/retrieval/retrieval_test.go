package main

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

func TestNDCG(t *testing.T) {
	s := set{Queries: []entry{{Relevant: []string{"a", "b"}}}}
	assert.InDelta(t, 1, s.nDCG(rankings{{"b", "a", "x"}}), 1e-9)
	assert.InDelta(t, 0.5/(1+1/math.Log2(3)), s.nDCG(rankings{{"x", "y", "a"}}), 1e-9)
	assert.Zero(t, s.nDCG(rankings{nil}))
}

func TestEachEngineRanksASet(t *testing.T) {
	s := set{
		Documents: []entry{{ID: "a", Text: "Backups run nightly."}, {ID: "b", Text: "Plants need water."}},
		Queries:   []entry{{Text: "watering plants"}, {Text: "zzzz"}},
	}
	ranked, err := rankWithRockpool(t.Context(), kit.Executable(t), "", s)
	require.NoError(t, err)
	assert.Equal(t, rankings{{"b"}, nil}, ranked)

	kit.NodePackage(t, "openclaw") // installed along with a Node that has SQLite
	for _, tokenizer := range []string{"porter", "trigram"} {
		ranked, err := rankWithFTS5(t.Context(), tokenizer, s)
		require.NoError(t, err)
		assert.Equal(t, rankings{{"b"}, {}}, ranked)
	}
}

func TestShortNotesAreFoundAsOftenAsRequired(t *testing.T) {
	sets := labelledSets()
	all := set{Documents: sets[0].Documents, Queries: slices.Concat(sets[0].Queries, sets[1].Queries, sets[2].Queries)}
	ranked, err := rankWithRockpool(t.Context(), kit.Executable(t), kit.Asset(t, "memory", "model"), all)
	require.NoError(t, err)
	for i, want := range []struct {
		few   int
		share float64
	}{{1, 0.95}, {5, 0.8}, {5, 0.8}} {
		assert.GreaterOrEqual(t, sets[i].found(ranked, want.few), want.share, sets[i].name)
		ranked = ranked[len(sets[i].Queries):]
	}
}
