package skills_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"rockpool/host/module/author"
)

// OpenClaw drops a skill with malformed frontmatter, and says nothing.
func TestSkillsAreValidAndTeachEveryTool(t *testing.T) {
	files, err := filepath.Glob("*/SKILL.md")
	require.NoError(t, err)
	var taught strings.Builder
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		rest, opens := strings.CutPrefix(string(text), "---\n")
		front, body, closes := strings.Cut(rest, "\n---\n")
		require.True(t, opens && closes, file)
		var fields struct{ Name, Description string }
		require.NoError(t, yaml.Unmarshal([]byte(front), &fields), file)
		assert.Equal(t, filepath.Dir(file), fields.Name)
		assert.NotEmpty(t, fields.Description, file)
		taught.WriteString(body)
	}

	modules, err := filepath.Glob("../modules/*/module.json")
	require.NoError(t, err)
	require.Len(t, files, len(modules), "one skill for each module")
	for _, path := range modules {
		m, _, err := author.ReadManifest(filepath.Dir(path))
		require.NoError(t, err)
		for _, tool := range m.Manifest.Tools {
			assert.Contains(t, taught.String(), tool.Name)
		}
	}
}
