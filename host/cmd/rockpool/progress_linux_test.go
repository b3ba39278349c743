package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

// Each test holds the work up until its progress is on the screen.

const eraseLine = "\r\x1b[K"

func homeWithProbe(t *testing.T) *kit.Home {
	return kit.NewHome(t, nil).WithModules(map[string]string{"probe": kit.BuildModule(t, "../../../build/test/e2e/testdata/probe")})
}

func TestATerminalSeesCompiling(t *testing.T) {
	h := homeWithProbe(t)
	require.NoError(t, os.Remove(h.State("compiled")))
	require.NoError(t, os.MkdirAll(h.State("compiled", "probe"), 0o700))
	otherCompiler := flock.New(h.State("compiled", "probe", ".lock"))
	require.NoError(t, otherCompiler.Lock())
	terminal := kit.OnTerminal(t, h.Cmd("command", "/probe-echo Done.")).Answer("Compiling probe for this machine (", "")
	require.NoError(t, otherCompiler.Close())
	assert.True(t, strings.HasSuffix(terminal.Exits(0), eraseLine+"Done.\r\n"), "the answer takes the line's place")
}

func TestATerminalSeesAModulesProgressAsPlainText(t *testing.T) {
	h := homeWithProbe(t)
	screen := kit.OnTerminal(t, h.Cmd("call", "probe_spin", `{"file": "a\u202eb.txt"}`)).
		Answer(`[#####---------------] 25% a\u202eb.txt: 1 of 4 (`, "\x03").Exits(1)
	assert.Contains(t, screen, eraseLine+"rockpool: ")

	h.Configure(args{"probe": args{"timeoutMs": 1000}})
	assert.NotContains(t, h.Run("call", "probe_spin", `{"file": "a.txt"}`).Stderr, "1 of 4", "a pipe gets none")
}

func TestATerminalSeesAPull(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "1000000")
		fmt.Fprint(w, strings.Repeat("0123456789", 50_500))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	h := kit.NewHome(t, nil).WithModules(map[string]string{"reader": kit.BuildModule(t, "../../grant/asset/testdata/reader")})
	h.Env = append(h.Env, "HF_ENDPOINT="+server.URL)
	screen := kit.OnTerminal(t, h.Cmd("pull")).Answer("[##########----------] 50% Downloading table.bin, ", "\x03").Exits(1)
	assert.Contains(t, screen, eraseLine+"rockpool: ")
}
