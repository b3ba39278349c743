package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

// TestOpenClawDocs compares the tools with qmd's own command line, on a real corpus.
func TestOpenClawDocs(t *testing.T) {
	h := newHome(t, nil)
	docs := filepath.Join(kit.NodePackage(t, "openclaw"), "docs")
	h.qmd("collection", "add", docs, "--name", "docs")
	paths := h.paths(args{})
	warm := paths["warm"]
	onDisk := func(file string) string {
		text, err := os.ReadFile(filepath.Join(docs, strings.TrimPrefix(file, "qmd://docs/")))
		require.NoError(t, err)
		return string(text)
	}

	t.Run("status", func(t *testing.T) {
		require.Contains(t, h.qmd("status"), "1283 files indexed")
		for path, session := range paths {
			result := session.Call("qmd_status", nil).OK()
			assert.Equal(t, []any{args{"name": "docs", "pattern": "**/*.md", "documents": 1283.0}}, result.Data["collections"], path)
			assert.Equal(t, false, result.Data["semanticReady"], path)
			assert.Contains(t, result.Text, "`qmd embed`", path)
		}
	})

	t.Run("query", func(t *testing.T) {
		var want, wantFused []hit
		h.qmdJSON(&want, "query", "--json", "--no-rerank", "-n", "10", "lex: gateway token rotation")
		h.qmdJSON(&wantFused, "query", "--json", "--no-rerank", "-n", "7", "lex: \"cron job\" -webhook\nlex: heartbeat")
		require.Len(t, want, 10)
		for path, session := range paths {
			assert.Equal(t, where(want), where(hitsOf(session.Call("qmd_query", args{"query": "gateway token rotation"}))), path)
			searches := []search{{lex, `"cron job" -webhook`}, {lex, "heartbeat"}}
			assert.Equal(t, filesOf(wantFused), filesOf(hitsOf(session.Call("qmd_query", args{"searches": searches, "limit": 7}))), path)
		}
	})

	t.Run("get", func(t *testing.T) {
		_, want, _ := strings.Cut(h.qmd("get", "docs/gateway/index.md", "--from", "5", "-l", "30"), "\n---\n\n")
		for path, session := range paths {
			result := session.Call("qmd_get", args{"file": "gateway/index.md:5:30", "lineNumbers": true})
			assert.Equal(t, want, body(result), path)
			assert.Equal(t, "qmd://docs/gateway/index.md", result.Data["file"], path)
		}
	})

	t.Run("multi-get", func(t *testing.T) {
		var want []struct{ File, Body string }
		h.qmdJSON(&want, "multi-get", "--json", "--no-line-numbers", "docs/cli/c*.md")
		require.Greater(t, len(want), 3)
		for path, session := range paths {
			result := session.Call("qmd_multi_get", args{"pattern": "docs/cli/c*.md"}).OK()
			var blocks []string
			for _, doc := range want {
				blocks = append(blocks, "=== qmd://docs/"+doc.File+"\n"+doc.Body)
			}
			assert.ElementsMatch(t, blocks, withoutMark(result)[1:], path)
		}
	})

	t.Run("a single call", func(t *testing.T) {
		assert.Contains(t, h.Run("call", "qmd_query", `{"query": "whatsapp"}`).Stdout, "qmd://docs/channels/whatsapp.md")
	})

	t.Run("a question without models", func(t *testing.T) {
		const question = "Could somebody please explain how I might connect my Telegram bot?"
		require.JSONEq(t, "[]", h.qmd("search", "--json", question))
		for _, call := range []args{{"query": question}, {"searches": []search{{"vec", question}}}} {
			result := warm.Call("qmd_query", call)
			assert.Contains(t, strings.Join(filesOf(hitsOf(result))[:3], " "), "telegram")
			assert.Equal(t, "keyword", result.Data["mode"])
			assert.Contains(t, result.Text, "no embeddings; run `qmd pull`")
		}
		assert.NoDirExists(t, h.Path(".cache/qmd/models"))
	})

	t.Run("more hits than qmd query gives", func(t *testing.T) {
		var want []hit
		h.qmdJSON(&want, "search", "--json", "-n", "50", "sandbox")
		assert.Equal(t, filesOf(want), filesOf(hitsOf(warm.Call("qmd_query", args{"query": "sandbox", "limit": 50}))))
	})

	t.Run("line numbers are right", func(t *testing.T) {
		for _, hit := range hitsOf(warm.Call("qmd_query", args{"query": "pairing code", "lineNumbers": true})) {
			lines := strings.Split(onDisk(hit.File), "\n")
			_, snippet, first := splitSnippet(hit.Snippet)
			want := document{lines: lines}.excerpt(first, 4, bulkPage, true).text
			assert.True(t, strings.HasPrefix(want, strings.TrimSuffix(snippet, "...")), "%s\n%s", want, snippet)
		}
	})

	t.Run("full", func(t *testing.T) {
		hits := hitsOf(warm.Call("qmd_query", args{"query": "gateway", "full": true, "limit": 50}))
		assert.Equal(t, onDisk(hits[0].File), hits[0].Body)
		for _, hit := range hits {
			assert.True(t, strings.HasPrefix(onDisk(hit.File), hit.Body))
			assert.Equal(t, hit.Body != onDisk(hit.File), hit.NextLine > 0, "a cut body says where to go on")
		}
	})

	t.Run("long output is paged", func(t *testing.T) {
		first := batchOf(warm.Call("qmd_multi_get", args{"pattern": "**"}))
		assert.Equal(t, 1283, first.Total)
		assert.Equal(t, len(first.Documents)+len(first.Skipped), first.NextOffset)

		seen := map[string]bool{}
		var b batch
		for offset := 0; ; offset = b.NextOffset {
			b = batchOf(warm.Call("qmd_multi_get", args{"pattern": "docs/cli/*.md", "offset": offset, "maxBytes": 1 << 20}))
			for _, doc := range b.Documents {
				seen[doc.File] = true
			}
			require.Less(t, offset, b.Total)
			if b.NextOffset == 0 {
				break
			}
		}
		want, err := filepath.Glob(filepath.Join(docs, "cli", "*.md"))
		require.NoError(t, err)
		assert.Len(t, seen, len(want))
	})

	t.Run("a small collection beside a large one", func(t *testing.T) {
		h.collect("small", map[string]string{"note.md": "# Note\n" + strings.Repeat("filler ", 3000) + "gateway\n"})
		require.JSONEq(t, "[]", h.qmd("query", "--json", "--no-rerank", "-c", "small", "lex: gateway"))
		hits := hitsOf(warm.Call("qmd_query", args{"query": "gateway", "collections": []string{"small"}}))
		assert.Equal(t, []string{"qmd://small/note.md"}, filesOf(hits))
		hits = hitsOf(warm.Call("qmd_query", args{"searches": []search{{lex, "unheardof"}, {lex, "gateway"}}, "collections": []string{"small"}}))
		assert.Equal(t, []string{"qmd://small/note.md"}, filesOf(hits))
	})
}

// where drops the snippets, which qmd's server and command line choose differently.
func where(hits []hit) []hit {
	var places []hit
	for _, h := range hits {
		h.Snippet = ""
		places = append(places, h)
	}
	return places
}
