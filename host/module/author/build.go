// Package author makes, builds and tests modules.
package author

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"rockpool/host/grant"
	"rockpool/host/internal/atomicfile"
	"rockpool/host/internal/config"
	"rockpool/host/module/catalog"
	"rockpool/host/module/wasmfile"
)

// Build compiles the Go package in dir, stamps it with module.json and returns
// the path that it wrote: output, or else NAME.wasm in dir.
func Build(ctx context.Context, dir, output string) (string, error) {
	m, text, err := ReadManifest(dir)
	if err != nil {
		return "", err
	}
	wasm, err := compile(ctx, dir)
	if err != nil {
		return "", err
	}
	if err := wasmfile.CheckLinkage(wasm, grant.FunctionNames()); err != nil {
		return "", err
	}
	if output == "" {
		output = filepath.Join(dir, m.Name()+".wasm")
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o777); err != nil {
		return "", err
	}
	return output, atomicfile.Write(output, wasmfile.Stamp(wasm, text), 0o666) // a host may be reading the old file
}

// ReadManifest reads and checks a folder's module.json, and returns it in compact form too.
func ReadManifest(dir string) (*catalog.Module, []byte, error) {
	text, err := config.ReadText(filepath.Join(dir, "module.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s has no module.json; start a module with `rockpool module new NAME`", dir)
	} else if err != nil {
		return nil, nil, err
	}
	if text, err = withSkill(dir, text); err != nil {
		return nil, nil, err
	}
	m, err := catalog.New("", text)
	if err == nil {
		err = m.Manifest.CheckSchemas()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("module.json: %w", err)
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, text)
	return m, compact.Bytes(), err
}

// withSkill puts the folder's SKILL.md, if it has one, into the manifest. No line of the manifest moves.
func withSkill(dir string, manifest []byte) ([]byte, error) {
	skill, err := config.ReadText(filepath.Join(dir, "SKILL.md"))
	if errors.Is(err, fs.ErrNotExist) {
		return manifest, nil
	}
	quoted, _ := json.Marshal(string(skill)) // any text can be encoded
	return bytes.Replace(manifest, []byte("{"), fmt.Appendf(nil, `{"skill":%s,`, quoted), 1), err
}

func compile(ctx context.Context, dir string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "rockpool-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, "module.wasm")
	cmd := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", built, ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off", "GOWASM=satconv,signext")
	if output, err := cmd.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("building a module needs Go 1.26 or later on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("go build failed:\n%s", bytes.TrimSpace(output))
	}
	return wasmfile.Read(built)
}
