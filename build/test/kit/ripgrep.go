package kit

import (
	"path/filepath"
	"runtime"
	"strings"
)

// Ripgrep is the path of the ripgrep that is pinned in build/node.
func Ripgrep() string {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return filepath.Join(Root(), "build", "node", "node_modules", "@vscode", "ripgrep-"+platform, "bin", "rg")
}
