// Package compat checks that the modules and data of a released Rockpool keep working.
package compat

import (
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

func TestModuleOfC4c4b87(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	// With its own copy of the SDK, the source compiles to the code that it did then.
	for name, sdk := range map[string]string{"as it was built": "./third_party/rockpool", "built with this SDK": kit.Root()} {
		t.Run(name, func(t *testing.T) {
			h := kit.NewHome(t, nil)
			unpack(t, "testdata/c4c4b87.txtar", h.Path("journal"))
			require.NoError(t, exec.Command("go", "mod", "edit", "-replace", "rockpool="+sdk, h.Path("journal/go.mod")).Run())
			output, err := exec.Command(h.Executable, "module", "build", h.Path("journal")).CombinedOutput()
			require.NoError(t, err, "%s", output)
			h.Link("program", filepath.Join(kit.Root(), "build/test/security/testdata/program.sh"))
			require.NoError(t, os.Mkdir(h.Path("journal-entries"), 0o700))
			added := h.Run("module", "add", h.Path("journal/journal.wasm"), "--yes")
			require.Zero(t, added.Code, added.Stderr)

			h.Call("journal_add", kit.Args{"text": "Saw a hermit crab"}).OK()
			listed := h.Call("journal_list", kit.Args{"containing": "CRAB"}).OK()
			require.Contains(t, listed.Text, "Saw a hermit crab")
			require.Equal(t, kit.Args{"matches": 1.0}, listed.Data)
			require.Equal(t, "true [a b] some text\n", h.Command("/journal --tags a,b some text").OK().Text)
			sum := crc32.Checksum([]byte("high"), crc32.MakeTable(crc32.Castagnoli))
			require.Equal(t, fmt.Sprintf(`high tide|ht|9|%x|a/y.md|trashed|true|"hello\n"|true`, sum), h.Call("journal_all", nil).OK().Text)
		})
	}
}
