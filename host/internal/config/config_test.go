package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSources(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("OPENCLAW_STATE_DIR", "~/claw")
	t.Setenv(EnvJSON, `{"notes":{}}`)
	c, err := Load("")
	require.NoError(t, err)
	assert.Equal(t, home+"/claw/rockpool", c.StateDir)
	assert.Contains(t, c.Sections, "notes")

	file := filepath.Join(home, "config.json")
	require.NoError(t, os.WriteFile(file, []byte("\ufeff{\"stateDir\":\"{openclaw}/other\"}\r\n"), 0o600))
	c, err = Load(file)
	require.NoError(t, err)
	assert.Empty(t, c.Sections)
	assert.Subset(t, c.OwnFiles(), []string{file, home + "/claw/other", home + "/claw/rockpool", home + "/claw/openclaw.json"})
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"notes\": {},\n}":              "line 3",
		"{\n“notes”: {}}":                   "line 2",
		`[]`:                                "must be a JSON object",
		`{"stateDir":"$STATE/r"}`:           `stateDir: "$STATE" is not expanded`,
		`{"stateDir":1}`:                    "must be a string",
		"{\"stateDir\":\"caf\xe9\"}":        "not UTF-8",
		"{\x00}\x00":                        "not UTF-8",
		`{"notes":{},"notes":{}}`:           `"notes" is given twice`,
		`{"notes":{"root":"a","root":"b"}}`: `"notes.root" is given twice`,
	} {
		assert.ErrorContains(t, new(Config).Parse([]byte(text)), want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"stateDir":"~/state","notes":{"root":"a"}}`))
	f.Add([]byte(" \n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		c := Config{Home: "/home", OpenClawDir: "/claw"}
		if c.Parse(text) != nil {
			return
		}
		require.True(t, filepath.IsAbs(c.StateDir))
		for name, section := range c.Sections {
			require.NotEqual(t, "stateDir", name)
			require.True(t, json.Valid(section))
		}
	})
}

func TestHomeAsPeopleSpellIt(t *testing.T) {
	c := Config{Home: "/home/a"}
	for _, path := range []string{"~/n", " ~/n", "～/n", "$HOME/n", "${HOME}/n"} {
		assert.Equal(t, "/home/a/n", c.Expand(path), path)
		assert.NoError(t, CheckPath(path))
	}
}

func TestOpenClawsVariablesPlaceItsState(t *testing.T) {
	t.Setenv("HOME", "/home/a")
	t.Setenv("OPENCLAW_PROFILE", "work")
	for _, c := range []struct{ home, state, want string }{
		{"", "", "/home/a/.openclaw"},
		{"undefined", " ", "/home/a/.openclaw"},
		{"/srv/claw", "", "/srv/claw/.openclaw"},
		{"~/svc", "~/state", "/home/a/svc/state"},
		{"/srv/claw", "/var/state", "/var/state"},
	} {
		t.Setenv("OPENCLAW_HOME", c.home)
		t.Setenv("OPENCLAW_STATE_DIR", c.state)
		cfg, err := Load("")
		require.NoError(t, err)
		assert.Equal(t, c.want, cfg.OpenClawDir)
		assert.Equal(t, "/home/a", cfg.Home)
	}
}
