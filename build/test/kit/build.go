// Package kit runs the built host and modules as a user would, for tests.
package kit

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

// Root is the checkout.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "wit", "world.wit")); err == nil {
			break
		}
	}
	return dir
})

// locked runs a build step while no other test binary does.
func locked(name string, args ...string) ([]byte, error) {
	dist := filepath.Join(Root(), "dist")
	if err := os.MkdirAll(filepath.Join(dist, "test", "compiled"), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dist, "test", "lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	cmd := exec.Command(name, args...)
	cmd.Dir = Root()
	return cmd.CombinedOutput()
}

var build = sync.OnceValues(func() ([]byte, error) { return locked("make", "--silent", "build") })

// Executable is dist/rockpool, brought up to date along with the standard modules. `make soak-race` names another build.
func Executable(t testing.TB) string {
	t.Helper()
	SkipIfShort(t)
	output, err := build()
	require.NoError(t, err, "make build:\n%s", output)
	return cmp.Or(os.Getenv("ROCKPOOL_TEST_HOST"), filepath.Join(Root(), "dist", "rockpool"))
}

// Wasm is a built standard module.
func Wasm(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(filepath.Dir(Executable(t)), "modules", name+".wasm")
}

var built sync.Map

// BuildModule builds the module in a folder, such as testdata/probe, once for each test binary.
func BuildModule(t testing.TB, dir string) string {
	t.Helper()
	executable := Executable(t)
	dir, err := filepath.Abs(dir)
	require.NoError(t, err)
	wasm := filepath.Join(Root(), "dist", "test", strings.ReplaceAll(strings.TrimPrefix(dir, Root()+"/"), "/", "_")+".wasm")
	once, _ := built.LoadOrStore(dir, sync.OnceValues(func() ([]byte, error) { return locked(executable, "module", "build", dir, "-o", wasm) }))
	output, err := once.(func() ([]byte, error))()
	require.NoError(t, err, "module build:\n%s", output)
	return wasm
}

// Scripts runs a standard module's tests/*.txtar with `rockpool module test`.
func Scripts(t *testing.T, name string) {
	t.Helper()
	cmd := exec.Command(Executable(t), "module", "test", filepath.Join(Root(), "modules", name), "--module", Wasm(t, name))
	cmd.Env = append(os.Environ(), "PATH="+Path())
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), " 0 failed, 0 skipped")
}

// Path is PATH with the pinned Node, its programs and Rust first.
func Path() string {
	return strings.Join([]string{
		filepath.Join(Root(), "build", ".tools", "node", "bin"),
		filepath.Join(Root(), "build", ".tools", "rust", "bin"),
		filepath.Join(Root(), "build", "node", "node_modules", ".bin"),
		os.Getenv("PATH"),
	}, ":")
}

// NodePackage is the folder of a package pinned in build/node. Without it the test is skipped, or in CI fails.
func NodePackage(t testing.TB, name string) string {
	t.Helper()
	SkipIfShort(t)
	dir, err := filepath.EvalSymlinks(filepath.Join(Root(), "build", "node", "node_modules", name))
	Need(t, err == nil, name+" is not installed; put Node 24.16 or micromamba on PATH and run `make test`")
	return dir
}

// SkipIfShort leaves out of `make test-quick` every test that needs something built or installed.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("not a quick test")
	}
}

// Need skips a test whose prerequisite is missing. In CI nothing is skipped, so there it fails.
func Need(t testing.TB, have bool, why string) {
	t.Helper()
	if !have && os.Getenv("CI") != "" {
		t.Fatal(why)
	} else if !have {
		t.Skip(why)
	}
}
