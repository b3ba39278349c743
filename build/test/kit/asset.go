package kit

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var pull = sync.OnceValues(func() ([]byte, error) { return locked("make", "--silent", "test-assets") })

// Asset is the folder of a standard module's asset grant, for the setting that names a local one.
// `rockpool pull` downloads it once, into dist/test. A home without that setting has no assets.
func Asset(t testing.TB, module, grant string) string {
	t.Helper()
	Executable(t)
	output, err := pull()
	Need(t, err == nil, "rockpool pull failed:\n"+string(output))
	_, rest, found := strings.Cut(string(output), module+" "+grant+": ")
	require.True(t, found, "%s has no asset %s:\n%s", module, grant, output)
	folder, _, _ := strings.Cut(rest, "\n")
	return folder
}
