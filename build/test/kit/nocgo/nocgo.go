// Package nocgo is for tests whose own binary stands in as a worker. Plain `go test` builds with cgo,
// and the lockdown ends a process whose threads the C library starts.
package nocgo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// Executable is the test binary as built without cgo. Run sets it.
var Executable string

// Run runs the tests and returns their exit code. If they were built with cgo, it first builds them again without.
func Run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "rockpool-nocgo-")
	if err == nil {
		defer os.RemoveAll(dir)
		Executable, err = build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

func build(dir string) (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}) {
		return os.Executable()
	}
	path := filepath.Join(dir, "worker")
	cmd := exec.Command("go", "test", "-c", "-o", path)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return path, cmd.Run()
}
