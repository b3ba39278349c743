package supervisor

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rockpool/host/internal/atomicfile"
	"rockpool/host/module/wasmfile"
)

const outlineName = "outline.wasm"

func isBuilt(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, outlineName))
	return err == nil
}

// compileForOutline leaves in dir a module's outline, and the module's own native code under the
// name by which wazero looks for the outline's. Wazero decodes, validates and hashes all of a module
// before it looks, at every start. "Start to first read" takes 76 ms with this, and 126 ms without.
func (s *Supervisor) compileForOutline(ctx context.Context, wasm []byte, dir string) error {
	whole := dir + "-whole"
	defer os.RemoveAll(whole)
	if err := s.compile(ctx, wasm, whole); err != nil {
		return err
	}
	outline, err := wasmfile.Outline(wasm)
	if err == nil {
		err = s.compile(ctx, outline, dir)
	}
	if err != nil {
		return err
	}
	// Each folder also has the code of Extism's own modules, under the same names.
	code, standIn := filesOnlyIn(whole, dir), filesOnlyIn(dir, whole)
	if len(code) != 1 || len(standIn) != 1 { // the module is its own outline, or is interpreted
		outline = wasm
	} else if err := os.Rename(filepath.Join(whole, code[0]), filepath.Join(dir, standIn[0])); err != nil {
		return stateError(err)
	}
	return stateError(atomicfile.Write(filepath.Join(dir, outlineName), outline, 0o600))
}

func filesOnlyIn(dir, other string) []string {
	files, _ := fs.Glob(os.DirFS(dir), "*/*") // the pattern is valid
	others, _ := fs.Glob(os.DirFS(other), "*/*")
	return slices.DeleteFunc(files, func(name string) bool { return slices.Contains(others, name) })
}
