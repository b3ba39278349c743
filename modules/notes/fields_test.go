package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

func TestSetFields(t *testing.T) {
	h := newHome(t)
	for _, c := range []struct{ before, set, after string }{
		{"\ufeffbody\r\n", "status=done", "\ufeff---\r\nstatus: done\r\n---\r\nbody\r\n"},
		{"---\nStatus:  draft  # why\n---", "status=done", "---\nStatus: done  # why\n---"},
		{"---\ra: 1\r---\r", "b=[[Ann]]", "---\ra: 1\rb: \"[[Ann]]\"\r---\r"},
		{"---\nrating: 7\ndue: 2026-01-01\n---\n", "rating=8.5;due=2026-02-01;zip=007;ok=no", "---\nrating: 8.5\ndue: 2026-02-01\nzip: \"007\"\nok: \"no\"\n---\n"},
		{"---\ntags: [a]\n---\n", "tags=b;by=Ann;by=Bo", "---\ntags:\n  - b\nby:\n  - Ann\n  - Bo\n---\n"},
		{"\n---\na: 1\n...\nbody", "a=x", "\n---\na: x\n...\nbody"},
		{"type:: book\n\n- text", "type=film;year=1982", "type:: film\nyear:: 1982\n\n- text"},
	} {
		h.Write("n/a.md", c.before)
		h.Call("research_set_fields", args{"path": "a.md", "set": strings.Split(c.set, ";")}).OK()
		assert.Equal(t, c.after, h.Read("n/a.md"))
	}
	for before, why := range map[string]string{"---\na: b: c\n---\n": "line 2", "---\n{a: 1, b: 2}\n---\n": "use an edit", "---\na: 1\nbody": "closes it"} {
		h.Write("n/a.md", before)
		h.Call("research_set_fields", args{"path": "a.md", "set": []string{"a=2"}}).Fails(why)
		assert.Equal(t, before, h.Read("n/a.md"))
	}
}

func TestSettingAFieldChangesOnlyThatField(t *testing.T) {
	h := newHome(t)
	spelled := rapid.SampledFrom([]string{" plain", "", ` "a # b"`, " 'it''s'", " |\n  one\n\n  # two", " >-\n  a\n  b", "\n  k: v\n  l: w", " two\n  lines"})
	between := rapid.SampledFrom([]string{"", "", "\n", "# comment\n", "\n# a: b\n\n"})
	piece := rapid.SampledFrom([]string{"a", "7", "true", "null", " ", ": ", " #", "\n", "---", `"`, "'", `\`, "[[", "]]", "é", "=", "*", "- ", "\t", "\u2028", "2026-01-01"})
	rapid.Check(t, func(t *rapid.T) {
		parts := []string{rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + "---\n" + between.Draw(t, "top")}
		count := rapid.IntRange(1, 4).Draw(t, "fields")
		for i := range count {
			parts = append(parts, fmt.Sprintf("f%d:%s\n", i, spelled.Draw(t, "value")), between.Draw(t, "between"))
		}
		parts = append(parts, "", "---\nf0: body\n---\n") // a new field goes in the empty place
		chosen, ending := rapid.IntRange(0, count).Draw(t, "chosen"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		join := func(parts []string) string { return strings.ReplaceAll(strings.Join(parts, ""), "\n", ending) }
		name, before, after := fmt.Sprint("f", chosen), join(parts[:1+2*chosen]), join(parts[2+2*chosen:])
		h.Write("n/a.md", join(parts))

		value := strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "new value"), "")
		h.Call("research_set_fields", args{"path": "a.md", "set": []string{name + "=" + value}}).OK()
		middle, keptStart := strings.CutPrefix(h.Read("n/a.md"), before)
		middle, keptEnd := strings.CutSuffix(middle, after)
		require.True(t, keptStart && keptEnd && strings.HasSuffix(middle, ending), h.Read("n/a.md"))
		var read map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(middle), &read))
		require.Equal(t, map[string]any{name: value}, read)

		h.Call("research_set_fields", args{"path": "a.md", "remove": []string{name}}).OK()
		require.Equal(t, before+after, h.Read("n/a.md"))
	})
}

func TestAWriteThatBreaksFrontmatterSaysSo(t *testing.T) {
	h := newHome(t)
	h.Write("n/a.md", "---\ntitle: One\n---\n")
	assert.NotContains(t, h.Call("research_edit_file", args{"path": "a.md", "old_text": "One", "new_text": "Two"}).OK().Text, "frontmatter")
	assert.Contains(t, h.Call("research_edit_file", args{"path": "a.md", "old_text": "Two", "new_text": "Two: three"}).OK().Text, "frontmatter is now not valid: line 2")
	assert.Contains(t, h.Call("research_write_file", args{"path": "b.md", "content": "---\ntitle: x\nbody"}).OK().Text, "closes it")
}
