package kit

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
)

var installReference = sync.OnceValues(func() ([]byte, error) { return locked("sh", "build/reference/install.sh") })

// Reference prepares build/reference/embed.py with all-MiniLM-L6-v2, and the tokenizer in a model's folder.
// The first use installs it, which needs Python 3.
func Reference(modelDir string) (*exec.Cmd, error) {
	if output, err := installReference(); err != nil {
		return nil, fmt.Errorf("installing the reference: %w\n%s", err, output)
	}
	installed := filepath.Join(Root(), "dist", "reference")
	return exec.Command(filepath.Join(installed, "venv", "bin", "python"), filepath.Join(Root(), "build", "reference", "embed.py"),
		filepath.Join(modelDir, "tokenizer.json"), filepath.Join(installed, "all-MiniLM-L6-v2.onnx")), nil
}
