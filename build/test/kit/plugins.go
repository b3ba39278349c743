package kit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// ImportTools is where `make import-tools` has fetched the engine and the bundler of `rockpool module import`.
func ImportTools() string {
	return filepath.Join(Root(), "build", ".tools", "import", "rockpool", "import-tools")
}

// LendImportTools lets the Rockpool with this state folder import plugins without a network.
func LendImportTools(t testing.TB, stateDir string) {
	t.Helper()
	_, err := os.Stat(ImportTools())
	Need(t, err == nil, "run `make import-tools`")
	require.NoError(t, os.MkdirAll(stateDir, 0o700))
	require.NoError(t, os.Symlink(ImportTools(), filepath.Join(stateDir, "import-tools")))
}
