package security

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"rockpool/build/test/kit"
)

func inEncoding(e encoding.Encoding) func(string) string {
	return func(text string) string {
		encoded, _ := e.NewEncoder().String(text) // the samples fit every encoding here
		return encoded
	}
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// savings are the ways in which a program may save the same text. One with a
// cause may be refused by naming that; any other must give the clean result.
var savings = map[string]struct {
	save  func(string) string
	cause string
}{
	"CRLF":             {save: crlf},
	"BOM":              {save: func(text string) string { return "\ufeff" + text }},
	"Notepad":          {save: func(text string) string { return "\ufeff" + strings.TrimSpace(crlf(text)) }},
	"no final newline": {save: strings.TrimSpace},
	"blank lines":      {save: func(text string) string { return text + "\n \n\n" }},
	"UTF-16":           {inEncoding(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), "UTF-16"},
	"UTF-16BE":         {inEncoding(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), "UTF-16"},
	"bare UTF-16":      {inEncoding(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), "UTF-(8|16)"},
	"Windows-1252":     {inEncoding(charmap.Windows1252), "UTF-8"},
}

// sameHoweverSaved compares what use makes of a file with what it makes of the clean one.
func sameHoweverSaved(t *testing.T, path, clean, want string, use func(*kit.Home) string) {
	t.Parallel()
	with := func(t *testing.T, content string) (*kit.Home, string) {
		h := kit.NewHome(t, nil)
		h.Write(path, content)
		return h, use(h)
	}
	_, expected := with(t, clean)
	require.Contains(t, expected, want)
	for name, saving := range savings {
		t.Run(name, func(t *testing.T) {
			h, got := with(t, saving.save(clean))
			if saving.cause != "" && regexp.MustCompile(saving.cause).MatchString(got) {
				require.Equal(t, saving.save(clean), h.Read(path), "a refused file was changed")
			} else {
				require.Equal(t, expected, got)
			}
		})
	}
}

func TestNoteHoweverSaved(t *testing.T) {
	sameHoweverSaved(t, "research/notes/a.md", "# Café\n\nOpens at\nnine.\n", "# Café\n\nCloses at\nten.", func(h *kit.Home) string {
		edit := h.Call("research_edit_file", args{"path": "a.md", "old_text": "Opens at\nnine", "new_text": "Closes at\nten"})
		// A read gives the bytes as they are stored.
		text := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(h.Call("research_read_file", args{"path": "a.md"}).Text)
		var found struct {
			Hits []struct{ Path, Heading string }
		}
		h.Call("research_search", args{"query": "closes"}).OK().Into(&found)
		for _, hit := range found.Hits {
			edit.Text += hit.Path + hit.Heading
		}
		return edit.Text + strings.TrimSpace(text)
	})
}

func TestStoreHoweverSaved(t *testing.T) {
	const store = `{"item":{"id":"first-item","kind":"doc","text":"The café opens at nine.","createdAt":"2026-01-02T03:04:05.000Z","tags":["docs"]}}
{"item":{"id":"second-item","kind":"doc","text":"The bar opens at ten.","createdAt":"2026-01-03T03:04:05.000Z","tags":["docs"]}}
`
	sameHoweverSaved(t, ".openclaw/workspace/memory/docs-memory.jsonl", store, "The café opens", func(h *kit.Home) string {
		listed := h.Command("/list-docs").Text + h.Command("/search-docs café").Text
		if strings.Contains(listed, "UTF-") {
			return listed
		}
		h.Command("/remember-doc zebra").OK()
		require.Len(h.T, h.Call("docs_memory_search", args{"query": "zebra"}).Data["hits"], 1)
		return listed + h.Command("/forget-doc first-item").Text + h.Command("/search-docs opens").Text
	})
}

func TestImportHoweverSaved(t *testing.T) {
	const file = "---\nid: imported-item\nkind: doc\ncreatedAt: 2026-01-02T03:04:05.000Z\ntags:\n  - docs\n---\n\nThe café opens\nat nine.\n"
	sameHoweverSaved(t, "in/a.md", file, "The café opens\nat nine.", func(h *kit.Home) string {
		return h.Command("/import-docs ~/in").Text + h.Call("docs_memory_search", args{"query": "opens"}).Text
	})
}

func TestConfigHoweverSaved(t *testing.T) {
	sameHoweverSaved(t, "rockpool.json", "{\n\t\"notes\": {\"root\": \"~/café\"}\n}\n", "found", func(h *kit.Home) string {
		h.Write("café/a.md", "found")
		output := h.Run("call", "research_read_file", `{"path":"a.md"}`)
		return output.Stdout + output.Stderr
	})
}
