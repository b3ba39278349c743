package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

func TestEarlyStoresRawSecretsAreHiddenThenDropped(t *testing.T) {
	const raw = "Bearer placeholder"
	for _, write := range []string{"/remember-doc more", "/forget-doc 3172efbe", "/import-docs ~/in"} {
		h := newHome(t, nil)
		h.Write(storeFile, sample(t, "docs-memory-v0.1.jsonl"))
		h.Write("in/a.md", markdown("a", "", "text"))
		assert.Equal(t, []string{"Two lines\nkept by the early version."}, h.found("early version"))
		h.Command("/export-docs").OK()
		assert.NotContains(t, fmt.Sprint(h.Command("/list-docs").OK(), h.files(exportDir)), raw)
		require.Contains(t, h.Read(storeFile), raw)

		h.Command(write).OK()
		assert.NotContains(t, h.Read(storeFile), raw, write)
		assert.Contains(t, h.Read(storeFile), `"matches":[{"rule":"bearer_token"}]`, write)
		assert.Equal(t, []string{"Send the header Bearer [REDACTED] with each call."}, h.found("header"))
	}
}

func TestFullStoreRefusesAndEvictsNothing(t *testing.T) {
	h := newHome(t, args{"maxItems": 100})
	h.Write(storeFile, inventedStore(99, false))
	h.remember("the hundredth")
	h.Command("/remember-doc one too many").Fails("Not saved", "full", "/forget-doc", "maxItems")
	h.Command("/forget-doc item-0").OK()
	h.remember("room again")
	assert.Len(t, h.items(), 100)

	overfull := inventedStore(300, false)
	h.Write(storeFile, overfull)
	h.Command("/remember-doc after the limit was lowered").Fails("300 items")
	assert.Equal(t, overfull, h.Read(storeFile))
}

func TestEightProcessesLoseNothing(t *testing.T) {
	h := newHome(t, nil)
	kept := make([][]string, 8)
	var processes sync.WaitGroup
	for p := range kept {
		s := h.restart()
		processes.Go(func() {
			for n := range 30 {
				text := fmt.Sprintf("p%dn%d", p, n)
				id := idOf(s.Command("/remember-doc " + text))
				assert.Equal(t, []string{text}, found(s, text))
				if n%3 == 0 {
					s.Command("/forget-doc " + id).OK()
					assert.Empty(t, found(s, text))
				} else {
					kept[p] = append(kept[p], text)
				}
			}
		})
	}
	processes.Wait()
	var texts []string
	for _, it := range h.items() {
		texts = append(texts, it.Text)
		assert.Equal(t, []string{it.Text}, h.found(it.Text))
	}
	assert.ElementsMatch(t, slices.Concat(kept...), texts)
}

func TestTornLastLineCostsOnlyItself(t *testing.T) {
	first, second := record("a", "apple"), record("b", "banana")
	for ending, bananas := range map[string]int{second[:40]: 0, strings.TrimSpace(second): 1} {
		h := newHome(t, nil)
		h.Write(storeFile, first+ending)
		assert.Len(t, h.found("banana"), bananas)
		h.remember("cherry")
		assert.True(t, strings.HasPrefix(h.Read(storeFile), first+ending+"\n{"))
		assert.Len(t, h.found("apple banana cherry"), 2+bananas)
		assert.Len(t, found(h.restart(), "apple banana cherry"), 2+bananas)
	}
}

func TestLineThatIsFinishedLaterIsFound(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, record("a", "apple")[:30])
	assert.Contains(t, h.Command("/search-docs apple").OK().Text, "1 unreadable line")
	assert.Contains(t, h.Command("/list-docs").OK().Text, "No docs memories could be read")
	h.Write(storeFile, record("a", "apple"))
	assert.Equal(t, []string{"apple"}, h.found("apple"))
}

func TestForgetKeepsEveryOtherByte(t *testing.T) {
	h := newHome(t, nil)
	before := "\uFEFF" + strings.Replace(record("a", "apple"), "\n", "\r\n", 1) + "# comment\n\xff\x00\n\n"
	after := strings.Replace(record("c", "cherry"), `"doc"`, `"unknown"`, 1) + `{"item":{"id":"torn`
	h.Write(storeFile, before+record("b", "banana")+record("b", "banana again")+after)
	assert.Equal(t, []string{"apple"}, h.found("apple"))
	h.Command("/forget-doc b").OK()
	assert.Equal(t, before+after, h.Read(storeFile))
	h.remember("damson")
	assert.ElementsMatch(t, []string{"apple", "damson"}, h.found("apple banana cherry damson"))
}

func TestForgetKeepsTheReplacedPluginsEmbeddings(t *testing.T) {
	h := newHome(t, nil)
	store := sample(t, "docs-memory.jsonl")
	h.Write(storeFile, store)
	h.Command("/forget-doc " + h.items()[0].ID).OK()
	_, others, _ := strings.Cut(store, "\n")
	assert.Equal(t, others, h.Read(storeFile))
}

func TestExpiredNotesTakeNoPlace(t *testing.T) {
	h := newHome(t, args{"maxItems": 100})
	h.Write(storeFile, strings.ReplaceAll(inventedStore(100, false), "}}", `,"expiresAt":"2020-01-01"}}`))
	assert.Equal(t, "No docs memories stored yet.", h.Command("/list-docs").OK().Text)
	h.remember("apple")
	assert.Len(t, h.items(), 101)
}

func TestMissingStoreIsNotAnEmptyOne(t *testing.T) {
	h := newHome(t, args{"storePath": "~/notes/store.jsonl"})
	answers := func(want string) {
		s := h.restart()
		for _, result := range []kit.Result{
			s.Command("/list-docs"), s.Command("/search-docs apple"), s.Command("/export-docs"), s.Command("/forget-doc 12345678"),
			s.Call("docs_memory_search", args{"query": "apple"}),
		} {
			assert.Contains(t, result.Text, "notes/store.jsonl "+want)
			assert.NotContains(t, result.Text, "No docs memories")
		}
	}
	answers("does not exist")
	h.remember("apple")
	require.NoError(t, os.Remove(h.Path("notes/store.jsonl")))
	answers("is gone")
	assert.Contains(t, h.Command("/remember-doc banana").OK().Text, "starts a new one")
	assert.NotContains(t, h.Command("/remember-doc cherry").OK().Text, "starts a new one")
}

func TestStoreIsPrivateAndKeepsItsMode(t *testing.T) {
	h := newHome(t, nil)
	mode := func() os.FileMode {
		info, err := os.Stat(h.Path(storeFile))
		require.NoError(t, err)
		return info.Mode()
	}
	id := h.remember("apple")
	assert.Equal(t, os.FileMode(0o600), mode())
	require.NoError(t, os.Chmod(h.Path(storeFile), 0o640))
	h.Command("/forget-doc " + id).OK()
	assert.Equal(t, os.FileMode(0o640), mode())
	assert.Empty(t, h.Read(storeFile))
}

func TestHandEditIsSeenAtOnce(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, record("a", "apple")+inventedStore(100, false))
	info, err := os.Stat(h.Path(storeFile))
	require.NoError(t, err)
	for old, i := "apple", 0; i < 30; i++ {
		require.Equal(t, []string{old}, h.found(old))
		edited := fmt.Sprint(10_000 + i) // the same size, and below the same time
		h.Write(storeFile, strings.Replace(h.Read(storeFile), old, edited, 1))
		require.NoError(t, os.Chtimes(h.Path(storeFile), info.ModTime(), info.ModTime()))
		require.Empty(t, h.found(old))
		old = edited
	}
	require.NoError(t, os.Remove(h.Path(storeFile)))
	assert.Empty(t, h.found("key1"))
	assert.Empty(t, h.indexFiles("*.segment"))
}

func TestStoreInUTF16IsRefusedUntouched(t *testing.T) {
	h := newHome(t, nil)
	for _, store := range []string{"\xff\xfe{\x00", "{\x00"} {
		h.Write(storeFile, store)
		h.Command("/remember-doc apple").Fails("UTF-16")
		assert.Equal(t, store, h.Read(storeFile))
	}
}

func TestStoreInAnotherEncodingSaysSo(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, record("a", "apple")+strings.Replace(record("b", "café"), "é", "\xe9", 1))
	assert.Regexp(t, "caf\uFFFD\n\n.*not UTF-8 on 1 line, starting at line 2", h.Command("/list-docs").OK().Text)
}

// A limit on the size of files fails a write part-way, as a full disk does, and needs no mount.
func TestWriteThatFailsPartWayLosesNothing(t *testing.T) {
	h := newHome(t, nil)
	store := inventedStore(300, false)
	h.Write(storeFile, store)
	h.Command("/list-docs").OK() // compiles the module
	limited := func(blocks int, line string) (string, error) {
		cmd := h.Cmd("command", line)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, blocks), "sh"}, cmd.Args...)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	output, err := limited(len(store)/512+1, "/remember-doc "+strings.Repeat("long ", 25_000))
	require.Error(t, err)
	assert.Regexp(t, "Not saved: .*too large", output)
	output, err = limited(16, "/forget-doc item-7")
	require.Error(t, err)
	assert.Regexp(t, "Not deleted: .*too large", output)
	assert.Equal(t, store, h.Read(storeFile))

	require.NoError(t, os.RemoveAll(h.State("cache")))
	output, err = limited(16, "/search-docs key7")
	require.NoError(t, err, "a search needs no room for its index")
	assert.Contains(t, output, "[id:item-7]")
}
