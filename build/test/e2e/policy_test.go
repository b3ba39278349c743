package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

const readNote, writeNote, searchMemory = "research_read_file", "research_write_file", "docs_memory_search"

// policies are agents of TestPlugin, each with those of the three tools above that it gets.
var policies = map[string]struct {
	tools object
	gets  []string
}{
	"coding":    {object{"profile": "coding"}, []string{readNote, writeNote, searchMemory}},
	"messaging": {object{"profile": "messaging"}, nil},
	"allowed":   {object{"profile": "messaging", "alsoAllow": []string{"research_*"}}, []string{readNote, writeNote}},
	"fileless":  {object{"profile": "full", "deny": []string{"group:fs"}}, nil},
	"reading":   {object{"deny": []string{"Write", "edit", "apply_patch"}}, []string{readNote, searchMemory}},
	"confined":  {object{"fs": object{"workspaceOnly": true}}, nil},
}

func followsThePolicy(t *testing.T, o openClaw) {
	for name, agent := range policies {
		offered := o.turn(name).Tools
		assert.NotContains(t, offered, "qmd_query", "it is optional, or withheld")
		for _, tool := range []string{readNote, writeNote, searchMemory} {
			_, err := o.Invoke(t.Context(), name, tool, object{})
			gets := slices.Contains(agent.gets, tool)
			assert.Equal(t, []bool{gets, gets}, []bool{slices.Contains(offered, tool), err == nil}, "%s: %s", name, tool)
		}
	}
}
