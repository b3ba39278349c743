package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var looksAround = map[string]args{"research_list_dir": {"recursive": true}, "research_search": {"query": "walrus"}, "research_find": {"text": "walrus"}}

func TestAnAnswerSaysWhatIsMissing(t *testing.T) {
	h := newHome(t)
	for tool, request := range looksAround {
		assert.Contains(t, h.Call(tool, request).OK().Text, "notes.root", "a mistyped root")
	}
	h.Write("outside/a.md", "walrus")
	h.Link("n/out", "../outside")
	h.Link("n/out.md", "../outside/a.md")
	for tool, request := range looksAround {
		text := h.Call(tool, request).OK().Text
		assert.Contains(t, text, "lead outside the notes, or nowhere): out, out.md")
		assert.NotContains(t, text, "empty")
	}
	require.NoError(t, os.RemoveAll(h.Path("n")))
	for tool, request := range looksAround {
		h.Call(tool, request).Fails("notes.root")
	}
}

func TestDependencyFoldersAreSearchedOnlyWhenNamed(t *testing.T) {
	h := newHome(t)
	for _, path := range []string{"a.md", "app/node_modules/x/README.md", "env/lib/site-packages/y.txt"} {
		h.Write("n/"+path, "walrus")
	}
	for range 2 {
		all := h.Call("research_search", args{"query": "walrus"})
		assert.Equal(t, []string{"a.md"}, paths(all, "hits"))
		assert.Contains(t, all.Text, "app/node_modules, env/lib/site-packages")
		for _, path := range []string{"app/node_modules", "app/node_modules/x", "app/node_modules/x/README.md"} {
			named := h.Call("research_search", args{"query": "walrus", "path": path})
			assert.Equal(t, []string{"app/node_modules/x/README.md"}, paths(named, "hits"))
			assert.NotContains(t, named.Text, "Left out")
		}
	}
}

func TestALongListOfVersionsComesInPages(t *testing.T) {
	h := newHome(t)
	for i := range 121 {
		h.Call("research_write_file", args{"path": "a.md", "content": strings.Repeat("x", i), "overwrite": true}).OK()
	}
	var sizes []int64
	for offset := 0; offset > 0 || sizes == nil; {
		var page versionsData
		h.Call("research_restore_file", args{"path": "a.md", "offset": offset}).OK().Into(&page)
		assert.LessOrEqual(t, len(page.Versions), 50)
		for _, v := range page.Versions {
			sizes = append(sizes, v.Size)
		}
		offset = page.NextOffset
	}
	assert.Len(t, sizes, 120)
	assert.IsDecreasing(t, sizes)
}
