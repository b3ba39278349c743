package doctor_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/grant/kind"
)

// bare is a home on a machine with neither OpenClaw nor qmd.
func bare(t *testing.T, config kit.Args) *kit.Home {
	h := kit.NewHome(t, config)
	h.Env = append(h.Env, "PATH="+h.Path("bin"))
	return h
}

// examine returns a "level subject: text" line for each finding, and checks the exit code against them.
func examine(h *kit.Home) string {
	h.T.Helper()
	out := h.Run("doctor", "--json")
	var report strings.Builder
	code := 0
	for line := range strings.Lines(out.Stdout) {
		var f kind.Finding
		require.NoError(h.T, json.Unmarshal([]byte(line), &f))
		require.Equal(h.T, f.Level == kind.OK, f.Fix == "", "all that is not ok has a fix: %v", f)
		if f.Level == kind.Fault {
			code = 1
		}
		report.WriteString(string(f.Level) + " " + f.Subject + ": " + strings.ReplaceAll(f.Text, h.Dir, "~") + "\n")
	}
	require.Equal(h.T, code, out.Code, "%s%s", &report, out.Stderr)
	return report.String()
}

func outsideState(h *kit.Home) (paths []string) {
	require.NoError(h.T, filepath.WalkDir(h.Dir, func(path string, _ fs.DirEntry, err error) error {
		if path == h.State() {
			return fs.SkipDir
		}
		paths = append(paths, path)
		return err
	}))
	return paths
}

func TestWhatIsAbsentIsAdvice(t *testing.T) {
	h := bare(t, nil)
	before := outsideState(h)
	report := examine(h)
	assert.NotContains(t, report, "fault")
	for _, want := range []string{
		"ok config", "ok state", " lockdown: ", "ok notes: ", "ok memory: ", "advice notes.root: ~/research/notes does not exist yet",
		`advice qmd.command: the program "qmd" is not on PATH`, "advice openclaw: there is no ~/.openclaw/openclaw.json",
	} {
		assert.Contains(t, report, want)
	}
	assert.Equal(t, before, outsideState(h))

	h.Write(".openclaw/openclaw.json", "{}")
	assert.Contains(t, examine(h), "advice openclaw: not checked")
}

func TestFaults(t *testing.T) {
	root := func(path string) string { return `{"notes": {"root": "` + path + `"}}` }
	for config, want := range map[string]string{
		"{\n,}":        "fault config: line 2 is not valid JSON",
		`{"note": {}}`: `fault config: unknown key "note"`,
		`{"notes": {"a": 1}, "memory": {"dims": 1}}`:   `fault config: unknown key "notes.a"`,
		`{"stateDir": "~/file/state"}`:                 "fault state: ~/file is not a folder",
		root("~/file"):                                 "fault notes.root: ~/file is not a folder",
		root("~/unmounted/notes"):                      "fault notes.root: ~/unmounted is a link to something that is out of reach",
		root("~/.openclaw/rockpool/notes"):             "fault notes.root: ~/.openclaw/rockpool/notes is among Rockpool's own files",
		`{"memory": {"storePath": "~"}}`:               "fault memory.storePath: ~ is not a regular file",
		`{"memory": {"storePath": "~/rockpool.json"}}`: "fault memory.storePath: ~/rockpool.json is among Rockpool's own files",
		`{"qmd": {"command": "/no/qmd"}}`:              "fault qmd",
	} {
		h := bare(t, nil)
		h.Write("rockpool.json", config)
		h.Write("file", "")
		h.Link("unmounted", "/no/such/drive")
		report := examine(h)
		assert.Contains(t, report, want)
		assert.Contains(t, report, "briefs.briefsDir", "the other checks still run")
	}
}

func TestADisabledModuleIsNotChecked(t *testing.T) {
	h := bare(t, kit.Args{"notes": kit.Args{"enabled": false, "root": "~/rockpool.json"}})
	assert.NotContains(t, examine(h), "notes.root")
}

func TestOpenStateFolder(t *testing.T) {
	h := bare(t, nil)
	require.NoError(t, os.Chmod(h.State(), 0o777))
	assert.Contains(t, examine(h), "fault state: any user can write")
}

func TestAStateFolderThatCannotExist(t *testing.T) {
	assert.Contains(t, examine(bare(t, kit.Args{"stateDir": "~/" + strings.Repeat("x", 300)})), "file name too long")
}

func TestReadOnlyFolder(t *testing.T) {
	h := bare(t, kit.Args{"notes": kit.Args{"root": "~/locked/notes"}})
	require.NoError(t, os.Mkdir(h.Path("locked"), 0o500))
	writable := os.Mkdir(h.Path("locked", "probe"), 0o700) == nil // as it is for root
	assert.Equal(t, !writable, strings.Contains(examine(h), "fault notes.root: this user cannot read and write ~/locked"))
}

func TestBrokenModules(t *testing.T) {
	h := bare(t, nil)
	h.Write("junk.wasm", "\x1b[2Jnot Wasm")
	h.WithModules(map[string]string{"notes": kit.Wasm(t, "notes"), "junk": h.Path("junk.wasm")})
	added := h.Run("module", "add", kit.Wasm(t, "briefs"), "--yes")
	require.Zero(t, added.Code, added.Stderr)
	assert.Regexp(t, `ok briefs: .* as pinned`, examine(h))

	stored, _ := filepath.Glob(h.State("modules", "briefs.*.wasm"))
	require.Len(t, stored, 1)
	wasm, err := os.ReadFile(stored[0])
	require.NoError(t, err)
	wasm[len(wasm)/2] ^= 1
	require.NoError(t, os.Remove(stored[0]))
	require.NoError(t, os.WriteFile(stored[0], wasm, 0o600))
	report := examine(h)
	assert.Contains(t, report, "fault briefs: does not start: its file has changed")
	assert.Contains(t, report, "fault junk: does not load")
	assert.Contains(t, report, "ok notes: ")
}

func TestASettingCannotSteerTheTerminal(t *testing.T) {
	out := bare(t, kit.Args{"notes": kit.Args{"root": "~/\x1b[2J\u009b\nok"}}).Run("doctor")
	assert.Contains(t, out.Stdout, `[2J`)
	assert.NotRegexp(t, `\x1b|\x{9b}|\nok does not`, out.Stdout)
}

func TestQmdWithoutModels(t *testing.T) {
	kit.NodePackage(t, "@tobilu/qmd")
	h := kit.NewHome(t, nil)
	report := examine(h)
	assert.Contains(t, report, "advice qmd: Semantic search is not ready")
	assert.NotContains(t, report, "fault")
}
