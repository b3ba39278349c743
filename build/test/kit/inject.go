package kit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Inject makes system calls misbehave in every process that the home starts from now on, as they do
// on systems that tests cannot have. Each fault is in strace's form, such as "flock:error=EISDIR".
func (h *Home) Inject(faults ...string) *Home {
	h.T.Helper()
	words := []string{Program(h.T, "strace"), "--follow-forks", "--output=/dev/null", "--quiet=all"}
	var calls []string
	for _, fault := range faults {
		call, _, _ := strings.Cut(fault, ":")
		words, calls = append(words, "--inject="+fault), append(calls, call)
	}
	h.Executable = Script(h.T, fmt.Sprintf(`exec '%s' --trace=%s '%s' "$@"`, strings.Join(words, "' '"), strings.Join(calls, ","), h.Executable))
	return h
}

// Script makes a program of a shell command.
func Script(t testing.TB, command string) string {
	t.Helper()
	script := filepath.Join(t.TempDir(), "script")
	require.NoError(t, os.WriteFile(script+".sh", []byte("#!/bin/sh\n"+command+"\n"), 0o700))
	// Another process copies it, since a file that this one holds open for writing cannot be run.
	require.NoError(t, exec.Command("cp", script+".sh", script).Run())
	return script
}
