package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

// findBinaryOn has Node answer as another machine's would, and asks the shim for its binary.
const findBinaryOn = `
import os from "node:os";
const [platform, machine, model, root] = process.argv.slice(1);
Object.assign(os, { platform: () => platform, machine: () => machine, cpus: () => [{ model }] });
const { findBinary } = await import("./host/openclaw/shim/binary.js");
console.log(await findBinary({ root, builds: root }, console.log).catch((error) => error.message));`

func TestTheShimFindsABinaryThatTheMachineRuns(t *testing.T) {
	node := newOpenClaw(t).Runtime
	for name, c := range map[string]struct{ platform, machine, processor, installed, want string }{
		"x64 Node and arm64 Go on one Mac": {"darwin", "x86_64", "VirtualApple @ 2.50GHz", "bin/node_modules/darwin-arm64/rockpool", "darwin-arm64/rockpool"},
		"arm64 Node and x64 Go on one Mac": {"darwin", "arm64", "Apple M2", "bin/node_modules/darwin-amd64/rockpool", "darwin-amd64/rockpool"},
		"x64 Node on Apple silicon":        {"darwin", "x86_64", "Apple M2", "bin/node_modules/linux-amd64/rockpool", "ends in darwin-arm64.tgz"},
		"an Intel Mac":                     {"darwin", "x86_64", "Intel(R) Core(TM) i7", "bin/node_modules/darwin-arm64/rockpool", "ends in darwin-amd64.tgz"},
		"Linux on arm64":                   {"linux", "aarch64", "Cortex-A76", "bin/node_modules/linux-arm64/rockpool", "linux-arm64/rockpool"},
		"a processor that has no package":  {"linux", "armv7l", "ARMv7", "bin/node_modules/linux-arm64/rockpool", "no Rockpool package for linux-armv7l"},
		"Windows, from a package":          {"win32", "x86_64", "Intel", "bin/node_modules/linux-amd64/rockpool", "WSL2"},
		"Windows, from git":                {"win32", "x86_64", "Intel", "go.mod", "WSL2"},
	} {
		root := t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, c.installed)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, c.installed), nil, 0o600))
		cmd := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", findBinaryOn, c.platform, c.machine, c.processor, root)
		cmd.Dir = kit.Root()
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Contains(t, string(out), c.want, name)
	}
}
