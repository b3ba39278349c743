package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

// hurriedHome has the built module with so short a deadline that each call
// starts within the margin at which long jobs stop.
func hurriedHome(t *testing.T) home {
	wasm, err := os.ReadFile(kit.Wasm(t, "memory"))
	require.NoError(t, err)
	require.Equal(t, 1, bytes.Count(wasm, []byte(`:120000}`)))
	path := filepath.Join(t.TempDir(), "memory.wasm")
	require.NoError(t, os.WriteFile(path, bytes.Replace(wasm, []byte(`:120000}`), []byte(`:  8000}`), 1), 0o600))

	h := newHome(t, args{"maxItems": 100_000})
	h.WithModules(map[string]string{"memory": path})
	require.NoError(t, os.Remove(h.State("compiled"))) // it would displace the real module's compiled code
	require.Zero(t, h.Run("warm").Code)
	return h
}

func TestLongJobsStopInTimeAndGoOnAtTheNextCall(t *testing.T) {
	h := hurriedHome(t)
	h.Write(storeFile, inventedStore(4000, true))
	h.restart().Command("/search-docs key3999").Fails("being indexed", "%", "repeat")
	assert.Len(t, found(h.restart(), "key0 key3999"), 2)

	text := strings.Repeat("long ", 200_000)
	for _, id := range []string{"a", "b", "c", "d"} {
		h.Write("in/"+id+".md", markdown(id, "project: big\n", text))
	}
	h.Command("/import-docs ~/in").Fails("Imported 3 memory items", "Repeat")
	assert.Contains(t, h.Command("/import-docs ~/in").OK().Text, "Imported 1 memory item")

	for range 3 {
		h.Command("/export-docs --project big ~/out").Fails("Repeat")
	}
	assert.Contains(t, h.Command("/export-docs --project big ~/out").OK().Text, "Exported 4 memory items")
	assert.Len(t, h.files("out"), 4)
}
