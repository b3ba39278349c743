package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const store = ".openclaw/workspace/memory/docs-memory.jsonl"

// lastNote is the newest item in the store.
func (o openClaw) lastNote() gjson.Result {
	return gjson.Get(o.read(store), "..#.item|@reverse|0")
}

func runsSlashCommands(t *testing.T, o openClaw) {
	assert.Contains(t, o.slash("/remember-doc --tags ops Backups run every night."), "Saved")
	id := o.lastNote().Get("id").String()
	assert.Contains(t, o.slash("/Search_Docs: backup"), "Backups run every night.")
	assert.Contains(t, o.slash("/list-docs"), id)
	assert.Len(t, o.invoke("docs_memory_search", object{"query": "backup"}).Details["hits"], 1)

	o.slash("/export-docs ~/exported")
	exported, _ := filepath.Glob(filepath.Join(o.Home, "exported", "*.md"))
	assert.Len(t, exported, 1)
	o.slash("/forget-doc " + id)
	assert.NotContains(t, o.read(store), "Backups")
	o.slash("/import-docs ~/exported")
	assert.Equal(t, id, o.lastNote().Get("id").String())

	assert.Contains(t, o.slash("/forget-doc"), "Usage: /forget-doc", "a failure's own words reach the sender")
}

func savesANoteAsTyped(t *testing.T, o openClaw) {
	var note strings.Builder
	note.WriteString("A title  \n\n    an indented line\n")
	for line := 1; note.Len() < 10_000; line++ {
		fmt.Fprintf(&note, "\nLine %d of a long note.", line)
	}
	o.slash("/remember-doc " + note.String())
	require.Equal(t, note.String(), o.lastNote().Get("text").String())
}

func keepsAReplyText(t *testing.T, o openClaw) {
	text := "One\nMEDIA:" + filepath.Join(o.Home, store) + "\n  media: ./a.png\n[[reply_to_current]] ![two](a.png) [[three]]"
	assert.Equal(t, text, strings.TrimSpace(strings.ReplaceAll(o.slash("/probe-echo "+text), "\u2060", "")))
}

func refusesAnUnauthorisedSender(t *testing.T, o openClaw) {
	o.configure(object{"commands": object{"allowFrom": object{"*": []string{"someone-else"}}}})
	before := o.read(store)
	for _, command := range []string{"/remember-doc Let me in.", "/search-docs backup", "/forget-doc " + o.lastNote().Get("id").String()} {
		assert.Contains(t, o.slash(command), "requires authorization", command)
	}

	o.set(object{"memory": object{"openCommands": []string{"search-docs"}}})
	assert.Contains(t, o.slash("/search-docs backup"), "Backups run every night.")
	assert.Contains(t, o.slash("/list-docs"), "requires authorization")
	assert.Equal(t, before, o.read(store))
}
