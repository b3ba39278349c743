package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"rockpool/build/test/kit"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// text draws from the pieces that trip up code which handles lines and bytes.
func text(maxPieces int) *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{"a", "b", "ab", " ", "\n", "\r\n", "\r", "é", "語", "🎉", "$1", `\`, `"`, "\ufeff"})
	return rapid.Map(rapid.SliceOfN(piece, 0, maxPieces), func(pieces []string) string { return strings.Join(pieces, "") })
}

// readAll follows "next" to the end.
func readAll(t require.TestingT, h *kit.Home, request args) string {
	var all strings.Builder
	for {
		page := h.Call("research_read_file", request).OK()
		all.WriteString(page.Blocks[0])
		if limit, ok := request["max_bytes"].(int); ok {
			require.LessOrEqual(t, len(page.Blocks[0]), max(limit, utf8.UTFMax))
		} else {
			var shown bytes.Buffer
			encoder := json.NewEncoder(&shown)
			encoder.SetEscapeHTML(false)
			require.NoError(t, encoder.Encode([]any{page.Blocks, page.Data}))
			require.Less(t, shown.Len(), 13000)
		}
		if page.Data["truncated"] == false {
			return all.String()
		}
		require.Contains(t, page.Blocks[1], "To go on")
		delete(request, "offset")
		maps.Copy(request, page.Data["next"].(args))
	}
}

func TestPagesJoinUpToTheLinesAskedFor(t *testing.T) {
	h := newHome(t)
	rapid.Check(t, func(t *rapid.T) {
		content := "x" + text(60).Draw(t, "content")
		h.Write("n/a.md", content)
		lineEnd := "\r"
		if strings.Contains(content, "\n") {
			lineEnd = "\n"
		}
		lines := strings.SplitAfter(strings.TrimSuffix(content, lineEnd), lineEnd)
		if strings.HasSuffix(content, lineEnd) {
			lines[len(lines)-1] += lineEnd
		}
		first := rapid.IntRange(1, len(lines)).Draw(t, "first")
		last := rapid.IntRange(first, len(lines)+1).Draw(t, "last")
		request := args{"path": "a.md", "start_line": first, "end_line": last, "max_bytes": rapid.IntRange(1, 30).Draw(t, "max")}
		require.Equal(t, strings.Join(lines[first-1:min(last, len(lines))], ""), readAll(t, h, request))
	})
}

func TestEveryByteOfAwkwardFilesIsReached(t *testing.T) {
	h := newHome(t)
	for _, content := range []string{
		"top\n" + strings.Repeat("語🎉", 100_000), // one line, longer than any page
		strings.Repeat("\"\n\x01", 20_000),      // several times longer once escaped
		strings.Repeat("line\r\n", 120_000),
	} {
		h.Write("n/a.md", content)
		assert.True(t, content == readAll(t, h, args{"path": "a.md"}))
	}
	page := h.Call("research_read_file", args{"path": "a.md", "max_bytes": 1 << 30}).OK()
	assert.InDelta(t, 512<<10-3, len(page.Blocks[0]), 3, "max_bytes is clamped")
	assert.Equal(t, "line\r\n", h.Call("research_read_file", args{"path": "a.md", "start_line": 120_000}).OK().Text)
	h.Call("research_read_file", args{"path": "a.md", "start_line": 120_001}).Fails("has 120000 lines")
}

func TestTheNextPageSeesAChangedFile(t *testing.T) {
	h := newHome(t)
	h.Write("n/a.md", "one\ntwo\n")
	for range 200 { // long enough for the file to count as settled
		h.Call("research_read_file", args{"path": "a.md", "max_bytes": 5}).OK()
	}
	h.Write("n/a.md", "1\n2\n3\n4\n")
	assert.Equal(t, "2\n3\n4\n", h.Call("research_read_file", args{"path": "a.md", "start_line": 2}).OK().Text)
}

func TestOffsetNeedsStartLine(t *testing.T) {
	h := newHome(t)
	h.Write("n/a.md", "0123456789")
	h.Call("research_read_file", args{"path": "a.md", "offset": 5}).Fails("start_line")
	assert.Equal(t, "56789", h.Call("research_read_file", args{"path": "a.md", "start_line": 1, "offset": 5}).OK().Text)
}
