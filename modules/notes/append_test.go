package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAppendedBlockStartsALine(t *testing.T) {
	h := newHome(t)
	for _, c := range []struct{ path, before, added, lineEnd string }{
		{"a.md", "![[Daily]]", "- [ ] call\n", "\n"},
		{"a.md", "a\r\nb", "## Next\r\n", "\r\n"},
		{"a.md", "- a", "  * nested", "\n"},
		{"a.md", "1. a", "2. b", "\n"},
		{"a.md", "a", "> said", "\n"},
		{"a.md", "a", "```sh\nls\n```", "\n"},
		{"a.md", "| a |", "| b |", "\n"},
		{"a.md", "```\ncode\n```", "Prose.", "\n"},
		{"a.md", "---\nk: v\n---", "Prose.", "\n"},
		{"a.md", "half a sen", "tence.", ""},
		{"a.md", "wait", " - no, go on", ""},
		{"a.md", "tagged ", "#idea", ""},
		{"a.md", "it was ", "-3 degrees", ""},
		{"a.md", "a", "\n- b", ""},
		{"a.md", "\ufeff", "# Title", ""},
		{"a.txt", "a", "- b", ""},
	} {
		h.Write("n/"+c.path, c.before)
		reply := h.Call("research_append_file", args{"path": c.path, "content": c.added}).OK()
		assert.Equal(t, c.before+c.lineEnd+c.added, h.Read("n/"+c.path))
		assert.Equal(t, c.lineEnd != "", strings.Contains(reply.Text, "line end"), reply.Text)
	}
}

func TestACROnlyNoteHasItsLines(t *testing.T) {
	h := newHome(t)
	h.Write("n/a.md", "# One\rtwo\rthree")
	assert.Equal(t, "two\r", h.Call("research_read_file", args{"path": "a.md", "start_line": 2, "end_line": 2}).OK().Text)
	h.Call("research_edit_file", args{"path": "a.md", "old_text": "Three", "new_text": "3"}).Fails("line 3")
	h.Call("research_edit_file", args{"path": "a.md", "old_text": "One\ntwo", "new_text": "1\n2"}).OK()
	h.Call("research_append_file", args{"path": "a.md", "content": "- four\n"}).OK()
	assert.Equal(t, "# 1\r2\rthree\r- four\r", h.Read("n/a.md"))
	assert.Contains(t, h.Call("research_search", args{"query": "four"}).OK().Text, "a.md:4 (1)")
}
