package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

const (
	storeFile = ".openclaw/workspace/memory/docs-memory.jsonl"
	exportDir = ".openclaw/workspace/memory/docs-export"
)

type args = kit.Args

// home runs the built module in the real host.
type home struct{ *kit.Home }

func newHome(t testing.TB, memory args) home {
	if memory == nil {
		return home{kit.NewHome(t, nil)}
	}
	return home{kit.NewHome(t, args{"memory": memory})}
}

// restart gives another process in the same home.
func (h home) restart() *kit.Session { return h.Serve("--gateway") }

func idOf(saved kit.Result) string {
	_, id, _ := strings.Cut(saved.OK().Text, "\nID: ")
	return id
}

func (h home) remember(text string) (id string) { return idOf(h.Command("/remember-doc " + text)) }

type hit struct {
	Score                        float64
	ID, CreatedAt, Project, Text string
	Tags                         []string
}

func hitsIn(result kit.Result) []hit {
	var data struct{ Hits []hit }
	result.OK().Into(&data)
	return data.Hits
}

// found gives the texts that a query finds.
func found(s *kit.Session, query string) (texts []string) {
	for _, hit := range hitsIn(s.Call("docs_memory_search", args{"query": query})) {
		texts = append(texts, hit.Text)
	}
	return texts
}

func (h home) found(query string) []string { return found(h.Session(), query) }

type stored struct {
	ID, Kind, Text, CreatedAt string
	Tags                      []string
	Meta                      struct{ Project string }
}

// items reads the store without the module's help.
func (h home) items() (items []stored) {
	for line := range strings.Lines(h.Read(storeFile)) {
		var record struct{ Item stored }
		require.NoError(h.T, json.Unmarshal([]byte(line), &record))
		items = append(items, record.Item)
	}
	return items
}

// files gives the contents of the files at the top of a folder, by name.
func (h home) files(dir string) map[string]string { return filesIn(h.T, h.Path(dir)) }

func filesIn(t testing.TB, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			require.NoError(t, err)
			files[entry.Name()] = string(data)
		}
	}
	return files
}

func (h home) indexFiles(pattern string) []string {
	paths, err := filepath.Glob(h.State("cache", "memory", "*", pattern))
	require.NoError(h.T, err)
	return paths
}

func sample(t testing.TB, name string) string { return filesIn(t, "testdata")[name] }

func record(id, text string) string {
	return fmt.Sprintf(`{"item":{"id":%q,"kind":"doc","text":%q,"createdAt":"2026-01-05"}}`+"\n", id, text)
}

func markdown(id, frontmatter, text string) string {
	return "---\nid: " + id + "\nkind: doc\ncreatedAt: 2026-01-05\n" + frontmatter + "---\n\n" + text + "\n"
}

// inventedStore has notes of about 300 characters. Note n has the id "item-n"
// and the word "keyn". The old form has the replaced plugin's embeddings.
func inventedStore(count int, oldForm bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 30_000)
	for i := range words {
		for range 3 + random.IntN(7) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	rank := rand.NewZipf(random, 1.1, 5, uint64(len(words)-1))
	ending := "}\n"
	if oldForm {
		ending = `,"embedding":[` + strings.Repeat("0,0,0,0,0,0,-0.1543033499620919,", 36) + "0,0,0,0]}\n"
	}
	var store strings.Builder
	for n := range count {
		text := fmt.Appendf(nil, "key%d", n)
		for len(text) < 300 {
			text = append(append(text, ' '), words[rank.Uint64()]...)
		}
		store.WriteString(strings.TrimSuffix(record(fmt.Sprint("item-", n), string(text)), "}\n") + ending)
	}
	return store.String()
}

func TestScripts(t *testing.T) { kit.Scripts(t, "memory") }
