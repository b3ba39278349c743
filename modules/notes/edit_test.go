package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestEdit(t *testing.T) {
	h := newHome(t)
	for _, c := range []struct{ name, before, old, new, after string }{
		{"dollars and backslashes", "a X b", "X", `$$x$$ $1 $& \1`, `a $$x$$ $1 $& \1 b`},
		{"patterns are text", "a.c abc", "a.c", "Z", "Z abc"},
		{"LF matches CRLF", "a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\nc\r\n"},
		{"a leading LF takes its CR", "a\r\nb", "\nb", "", "a"},
		{"one stray LF stays, and so do the CRLFs", "a\r\nb\nc\r\n", "c", "C\nD", "a\r\nb\nC\r\nD\r\n"},
		{"an LF line gets LFs", "a\r\nb\nc\r\n", "b", "B\nB", "a\r\nB\nB\nc\r\n"},
		{"a CR in old_text is exact", "a\r\nb\n", "\r\n", "\n", "a\nb\n"},
		{"accents composed another way", "cafe\u0301 e\u0301", "café", "tea", "tea e\u0301"},
		{"BOM and no final newline", "\ufeffa b", "a", "c", "\ufeffc b"},
	} {
		h.Write("n/a.md", c.before)
		h.Call("research_edit_file", args{"path": "a.md", "old_text": c.old, "new_text": c.new}).OK()
		assert.Equal(t, c.after, h.Read("n/a.md"), c.name)
	}
}

func TestANearMissIsQuoted(t *testing.T) {
	const note = "# Title\n\nit’s\u00a0here  \nand on\nthe end"
	assert.Equal(t, `line 3 has those words with other spacing, punctuation or case: "it’s\u00a0here  \nand on\n"`, nearMiss(note, "It's here\nand on"))
	assert.Contains(t, nearMiss(note, "the  end"), `line 5`)
	assert.Contains(t, nearMiss(note, "it's there"), "copy the text exactly")
}

func TestBytesOutsideAnEditNeverChange(t *testing.T) {
	h := newHome(t)
	rapid.Check(t, func(t *rapid.T) {
		before, old, after := text(20).Draw(t, "before"), "<"+text(5).Draw(t, "old")+">", text(20).Draw(t, "after")
		replacement := text(5).Draw(t, "new")
		h.Write("n/a.md", before+old+after)
		if asLF := strings.ReplaceAll(old, "\r\n", "\n"); !strings.Contains(asLF, "\r") && rapid.Bool().Draw(t, "typed with LF") {
			old = asLF
		}
		h.Call("research_edit_file", args{"path": "a.md", "old_text": old, "new_text": replacement}).OK()
		middle, keptStart := strings.CutPrefix(h.Read("n/a.md"), before)
		middle, keptEnd := strings.CutSuffix(middle, after)
		require.True(t, keptStart && keptEnd)
		require.Equal(t, strings.ReplaceAll(replacement, "\r", ""), strings.ReplaceAll(middle, "\r", ""))
	})
}

func FuzzReplaceAll(f *testing.F) {
	f.Add("a\r\nb\na\nb\r\r\n", "a\nb")
	f.Fuzz(func(t *testing.T, content, old string) {
		pattern, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(old), "\n", "\r?\n"))
		if err != nil || old == "" || strings.ContainsAny(old, "\r\ufffd") {
			return
		}
		got, n, err := replace(content, old, "X", true)
		require.Equal(t, len(pattern.FindAllString(content, -1)), n)
		if err == nil {
			require.Equal(t, pattern.ReplaceAllLiteralString(content, "X"), got)
		}
	})
}
