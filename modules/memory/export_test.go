package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSampleStoreAndExportGiveEachOther(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, sample(t, "docs-memory.jsonl"))
	for range 2 {
		assert.Equal(t, "Exported 12 memory items to ~/my notes", h.Command("/export-docs ~/my notes").OK().Text)
		assert.Equal(t, filesIn(t, "testdata/docs-export"), h.files("my notes"))
	}
	other := newHome(t, nil)
	assert.Contains(t, other.Command("/import-docs "+h.Path("my notes")).OK().Text, "Imported 12 memory items")
	assert.ElementsMatch(t, h.items(), other.items())
}

func TestAwkwardItemsSurviveExportAndImport(t *testing.T) {
	h := newHome(t, nil)
	h.remember(`--tags "#x,a: b,null,007" --project "@acme/api" ---` + "\nid: forged\n---\n\ttab\r\nend")
	h.remember("--project 'it\"s'\n    indented first line")
	h.Command("/export-docs").OK()
	other := newHome(t, nil)
	other.Command("/import-docs " + h.Path(exportDir)).OK()
	assert.ElementsMatch(t, h.items(), other.items())
	other.Command("/export-docs").OK()
	assert.Equal(t, h.files(exportDir), other.files(exportDir))
}

func TestImportTakesFilesAsPeopleSaveThem(t *testing.T) {
	h := newHome(t, nil)
	h.Write("in/1.md", strings.ReplaceAll(markdown("1", "tags: [a, b]\n", "two\nlines"), "\n", "\r\n"))
	h.Write("in/2.md", "\uFEFF"+markdown("2", "project:\ntags:\n- a\n- 'b'\n", "two\nlines"))
	h.Write("in/3.md", strings.Replace(markdown(`"3"`, "tags: a, b\n", "two\nlines\n\n"), "doc", `"doc"`, 1))
	h.Write("in/4.md", strings.Replace(markdown("4", "", "text"), "2026-01-05", "../up", 1))
	assert.Contains(t, h.Command("/import-docs ~/in").OK().Text, `4.md: createdAt is "../up"`)
	items := h.items()
	require.Len(t, items, 3)
	for i, it := range items {
		assert.Equal(t, stored{ID: fmt.Sprint(i + 1), Kind: "doc", CreatedAt: "2026-01-05", Text: "two\nlines", Tags: []string{"a", "b"}}, it)
	}
}

func TestImportStopsAtAFullStoreAndSaysSo(t *testing.T) {
	h := newHome(t, args{"maxItems": 100})
	for n := range 120 {
		h.Write(fmt.Sprintf("in/%03d.md", n), markdown(fmt.Sprint("item-", n), "", "text"))
	}
	h.Command("/import-docs ~/in").Fails("Imported 100 memory items", "Skipped 20", "119.md: the store is full", "maxItems")
	assert.Len(t, h.items(), 100)
}

func TestEditedFileIsLeftAloneAndReported(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, record("a", "apple")+record("b", "banana")+record("c", "cherry"))
	h.Command("/export-docs").OK()
	h.Write(exportDir+"/2026-01-05_a.md", markdown("a", "", "apricot"))
	h.Write(exportDir+"/2026-01-05_b.md", "rewritten from scratch")
	h.Write(exportDir+"/2026-01-05_c.md", strings.ReplaceAll(markdown("c", "", "cherry"), "\n", "\r\n"))
	edited := h.files(exportDir)

	assert.Regexp(t, "^Exported 1 .*\n- 2026-01-05_a.md, 2026-01-05_b.md: left alone, because it was edited", h.Command("/export-docs").OK().Text)
	assert.Equal(t, edited, h.files(exportDir))
	assert.Contains(t, h.Command("/import-docs").OK().Text, "2026-01-05_a.md: its id is in the store with other content")

	h.Command("/forget-doc a").OK()
	assert.Contains(t, h.Command("/export-docs").OK().Text, "2026-01-05_a.md: left alone")
	h.Command("/import-docs").OK()
	assert.Equal(t, []string{"apricot"}, h.found("apricot"))
}

func TestForgottenItemDoesNotComeBackThroughExport(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, record("a", "apple")+record("b", "banana"))
	h.Command("/export-docs").OK()
	h.Write(exportDir+"/theirs.md", markdown("c", "", "cherry"))
	h.Command("/forget-doc a").OK()
	assert.Contains(t, h.restart().Command("/export-docs").OK().Text, "2026-01-05_a.md: moved to .trash")
	h.Command("/import-docs").OK()
	assert.ElementsMatch(t, []string{"banana", "cherry"}, h.found("apple banana cherry"))
}

func TestFileNamesNeverCollide(t *testing.T) {
	h := newHome(t, nil)
	h.Write(storeFile, record("meeting-001", "a")+record("meeting-002", "b")+record("MEETING-003", "c")+record("会议", "d")+record("笔记", "e"))
	assert.Contains(t, h.Command("/export-docs ~/one").OK().Text, "Exported 5")
	h.Command("/export-docs ~/two").OK()
	names := map[string]bool{}
	for name := range h.files("one") {
		names[strings.ToLower(name)] = true
	}
	assert.Len(t, names, 5)
	assert.Equal(t, h.files("one"), h.files("two"))

	h.Command("/forget-doc meeting-001").OK()
	h.Command("/export-docs ~/one").OK()
	assert.Len(t, h.files("one"), 4)
	assert.Subset(t, h.files("two"), h.files("one"), "the others keep their names")
}

func TestExportStaysInsideItsFolder(t *testing.T) {
	h := newHome(t, nil)
	dated := func(id, date string) string { return strings.Replace(record(id, "text"), "2026-01-05", date, 1) }
	h.Write(storeFile, dated("a", "../up")+dated("b", "01/02/2026")+record("../../x", "text"))
	assert.Contains(t, h.Command("/export-docs ~/deep/out").OK().Text, "Exported 3")
	assert.Equal(t, []string{"2026-01-05_______x.md", "undated_a.md", "undated_b.md"}, slices.Sorted(maps.Keys(h.files("deep/out"))))
	assert.Empty(t, h.files("deep"))
	assert.NotContains(t, h.Command("/export-docs ~/deep/out").OK().Text, "left alone")

	h.Link("linked/undated_a.md", h.Path("outside.md"))
	h.Command("/export-docs ~/linked").Fails("undated_a.md", "link")
	assert.NoFileExists(t, h.Path("outside.md"))
	h.Command("/export-docs $OTHER/out").Fails("not expanded")
	h.Command("/export-docs " + h.State("out")).Fails("Rockpool's own files")
	_, err := os.Stat(h.State("out"))
	assert.ErrorIs(t, err, os.ErrNotExist)
}
