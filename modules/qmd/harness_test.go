package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/build/test/kit/gateway"
)

type args = kit.Args

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == standInArgument {
		os.Exit(standIn(os.Args[2:]))
	}
	if !strings.Contains(strings.Join(os.Args, " "), "-test.fuzz") {
		gateway.Isolate() // No test should reach a model download. If one does, there is no network.
	}
	os.Exit(m.Run())
}

// home is a scratch home in which both Rockpool and the real qmd run.
type home struct {
	*kit.Home
	t *testing.T
}

func newHome(t *testing.T, settings args) home {
	t.Helper()
	kit.NodePackage(t, "@tobilu/qmd")
	h := home{kit.NewHome(t, nil), t}
	if settings != nil {
		h.Configure(args{"qmd": settings})
	}
	return h
}

// qmd runs the real command line and returns its stdout.
func (h home) qmd(words ...string) string {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/usr/bin/env", append([]string{"qmd"}, words...)...)
	var stderr strings.Builder
	cmd.Env, cmd.Dir, cmd.Stderr, cmd.WaitDelay = h.Env, h.Dir, &stderr, time.Second
	stdout, err := cmd.Output()
	require.NoError(h.t, err, stderr.String())
	return string(stdout)
}

func (h home) qmdJSON(into any, words ...string) {
	h.t.Helper()
	require.NoError(h.t, json.Unmarshal([]byte(h.qmd(words...)), into))
}

// collect writes files and makes them a collection. The words go before qmd's subcommand.
func (h home) collect(name string, files map[string]string, words ...string) {
	h.t.Helper()
	for path, text := range files {
		h.Write(name+"/"+path, text)
	}
	h.qmd(append(words, "collection", "add", h.Path(name), "--name", name)...)
}

// script writes a shell script and returns its path.
func (h home) script(name, body string) string {
	h.t.Helper()
	h.Write(name, "#!/bin/sh\n"+body+"\n")
	require.NoError(h.t, os.Chmod(h.Path(name), 0o755))
	return h.Path(name)
}

// serve starts a host with other settings, on the same index.
func (h home) serve(settings args) *kit.Session {
	h.Configure(args{"qmd": settings})
	return h.Serve()
}

// paths are a host that has qmd's server, and one whose qmd cannot start that and is left with the command line.
func (h home) paths(settings args) map[string]*kit.Session {
	warm := h.serve(settings)
	settings["command"] = h.script("qmd-without-server", `for last; do :; done; test "$last" != mcp && exec qmd "$@"`)
	return map[string]*kit.Session{"warm": warm, "cold": h.serve(settings)}
}

func hitsOf(result kit.Result) []hit {
	var data struct{ Results []hit }
	result.OK().Into(&data)
	return data.Results
}

func filesOf(hits []hit) []string {
	files := []string{}
	for _, h := range hits {
		files = append(files, h.File)
	}
	return files
}

func batchOf(result kit.Result) (b batch) {
	result.OK().Into(&b)
	return b
}

// withoutMark gives the blocks of an answer, less the mark that ends a long one.
func withoutMark(result kit.Result) []string {
	return slices.DeleteFunc(slices.Clone(result.OK().Blocks), func(block string) bool { return block == endMark })
}

func body(result kit.Result) string {
	blocks := withoutMark(result)
	return blocks[len(blocks)-1]
}

func TestScripts(t *testing.T) {
	kit.NodePackage(t, "@tobilu/qmd")
	kit.Scripts(t, "qmd")
}
