package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// segments says when each part of the index was written. Indexing again would write them again.
func (h home) segments() map[string]time.Time {
	written := map[string]time.Time{}
	for _, path := range h.indexFiles("*.segment") {
		info, err := os.Stat(path)
		require.NoError(h.T, err)
		written[path] = info.ModTime()
	}
	return written
}

func TestRestartAndOtherProcessesDoNotIndexAgain(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, inventedStore(1000, true))
	require.Len(t, h.found("key1"), 1)
	first, other := h.segments(), h.restart()
	require.NotEmpty(t, first)

	other.Command("/remember-doc zebrafish").OK()
	assert.Len(t, h.found("zebrafish"), 1)
	assert.Len(t, found(h.restart(), "zebrafish"), 1)
	assert.Equal(t, first, h.segments())

	other.Command("/forget-doc item-1").OK()
	afterForget := h.segments()
	assert.Empty(t, h.found("key1"))
	assert.Len(t, found(h.restart(), "key2 zebrafish"), 2)
	assert.Equal(t, afterForget, h.segments())
}

func TestSaveNeedsNeitherTheIndexNorTheRestOfTheStore(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, inventedStore(1000, false))
	h.remember("first")
	for _, path := range h.indexFiles("*.segment") {
		require.NoError(t, os.Remove(path))
	}
	h.restart().Command("/remember-doc second").OK()
	assert.Empty(t, h.segments(), "reading the store would have rebuilt the index")
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	h := newHome(t, args{"maxItems": 101})
	h.Write(storeFile, inventedStore(100, false))
	h.remember("zebrafish")
	want := h.found("key5 zebrafish")
	require.Len(t, want, 2)
	for _, damage := range []func([]byte) []byte{
		func(data []byte) []byte { data[len(data)/3] ^= 0x41; return data },
		func(data []byte) []byte { return data[:len(data)/2] },
	} {
		for _, pattern := range []string{"*.segment", "*"} {
			for _, path := range h.indexFiles(pattern) {
				data, err := os.ReadFile(path)
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(path, damage(data), 0o600))
			}
			s := h.restart()
			assert.Equal(t, want, found(s, "key5 zebrafish"))
			s.Command("/remember-doc more").Fails("101 items")
		}
	}
	require.NoError(t, os.RemoveAll(h.State("cache")))
	h.Command("/forget-doc item-5").OK()
	assert.Equal(t, []string{"zebrafish"}, found(h.restart(), "key5 zebrafish"))
}

func TestChangeOfDimsIndexesAgain(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, sample(t, "docs-memory.jsonl"))
	query := args{"query": "smaller house"}
	want := hitsIn(h.Call("docs_memory_search", query))
	require.Len(t, want, 1)
	for _, dims := range []int{300, 32, 2048} {
		h.Configure(args{"memory": args{"dims": dims}})
		assert.Equal(t, want, hitsIn(h.restart().Call("docs_memory_search", query)), dims)
	}
}

// The module is ended if it outgrows its memory limit, so every answer here shows that it did not.
func TestLargestStoreInTheReplacedPluginsForm(t *testing.T) {
	h := newHome(t, args{"maxItems": 100_000})
	store := inventedStore(100_000, true)
	require.Greater(t, len(store), 150_000_000)
	h.Write(storeFile, store)
	result := h.Command("/search-docs key99999")
	for tries := 0; strings.Contains(result.Text, "being indexed") && tries < 10; tries++ {
		result = h.Command("/search-docs key99999")
	}
	assert.Contains(t, result.OK().Text, "[id:item-999]")
	h.Command("/remember-doc one too many").Fails("100000 items")
	h.Command("/forget-doc item-50000").OK()
	h.remember("zebrafish")

	indexed := h.segments()
	assert.Len(t, found(h.restart(), "key0 key50000 key99999 zebrafish"), 3)
	assert.Equal(t, indexed, h.segments())
	items := h.items()
	assert.Len(t, items, 100_000)
	assert.False(t, slices.ContainsFunc(items, func(it stored) bool { return it.ID == "item-50000" }))
}

func BenchmarkCommands(b *testing.B) {
	for _, size := range []int{5000, 50_000} {
		h := newHome(b, args{"maxItems": 100_000})
		h.Write(storeFile, inventedStore(size, false))
		items, n := h.items(), 0
		h.found("warm")
		for _, work := range []struct {
			name string
			run  func()
		}{
			{"search", func() { h.Call("docs_memory_search", args{"query": items[n%size].Text[8:60]}).OK() }},
			{"restart", func() { h.Run("command", "/search-docs key1") }},
			{"remember", func() { h.remember(items[n%size].Text) }},
			{"forget", func() { h.Command("/forget-doc " + items[n%size].ID).OK() }},
		} {
			b.Run(fmt.Sprint(work.name, "/", size), func(b *testing.B) {
				for n = 0; b.Loop(); n++ {
					work.run()
				}
			})
		}
	}
}
