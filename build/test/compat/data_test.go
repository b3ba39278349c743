package compat

import (
	"crypto/sha256"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

func unpack(t *testing.T, file, dir string) {
	archive, err := txtar.ParseFile(file)
	require.NoError(t, err)
	require.NoError(t, txtar.Write(archive, dir))
}

func TestDataOfC4c4b87(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	h := kit.NewHome(t, nil)
	unpack(t, "testdata/c4c4b87-home.txtar", h.Dir)
	// The pinned module is built again, so the pin takes the new file's digest.
	unpack(t, "testdata/c4c4b87.txtar", h.Path("journal"))
	output, err := exec.Command(h.Executable, "module", "build", h.Path("journal")).CombinedOutput()
	require.NoError(t, err, "%s", output)
	const pin = ".openclaw/rockpool/modules/journal"
	wasm := h.Read("journal/journal.wasm")
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(wasm)))
	h.Write(pin+"."+digest+".wasm", wasm)
	h.Write(pin+".json", regexp.MustCompile(`[0-9a-f]{64}`).ReplaceAllString(h.Read(pin+".json"), digest))
	oldLog := h.Read(".openclaw/rockpool/audit.jsonl")

	h.Call("journal_add", kit.Args{"text": "Saw a hermit crab"}).OK()

	for path, texts := range map[string][]string{"papers/café.md": {"second\n", "first\n"}, "plan.md": {"a draft\n"}, "old.md": {"thrown away\n"}} {
		var listed struct{ Versions []struct{ ID string } }
		h.Call("research_restore_file", kit.Args{"path": path}).OK().Into(&listed)
		require.Len(t, listed.Versions, len(texts))
		for i, version := range listed.Versions {
			h.Call("research_restore_file", kit.Args{"path": path, "version": version.ID}).OK()
			require.Equal(t, texts[i], h.Read("research/notes/"+path))
		}
	}

	require.Contains(t, h.Call("docs_memory_search", kit.Args{"query": "backups", "project": "shop"}).OK().Text, "The backups run at midnight")
	require.Contains(t, h.Command("/search-docs invoices").OK().Text, "Invoices are numbered by year")
	h.Write(".openclaw/workspace/memory/docs-memory.jsonl", "")
	h.Command("/import-docs").OK()
	require.Contains(t, h.Command("/search-docs backups").OK().Text, "The backups run at midnight")

	require.True(t, strings.HasPrefix(h.Read(".openclaw/rockpool/audit.jsonl"), oldLog))
	require.Regexp(t, `(?s)research_trash_file.*\.\./x\.md.*journal_add`, h.Run("audit", "-n", "100").Stdout)
}
