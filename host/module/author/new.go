package author

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"rockpool"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

//go:embed all:template
var template embed.FS

// sdkDir is where a new module keeps its copy of the SDK.
const sdkDir = "third_party/rockpool"

// New writes a module's folder, which must be new or empty. The module is named after it.
func New(dir string) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := filepath.Base(absolute)
	if err := manifest.CheckName(name); err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s already holds files; choose another name or folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files, err := scaffold(name)
	if err != nil {
		return err
	}
	if _, err := manifest.Parse(files["module.json"]); err != nil {
		return fmt.Errorf("choose a shorter name: %w", err)
	}
	for name, content := range files {
		target := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// scaffold returns a new module's files by their paths.
func scaffold(name string) (map[string][]byte, error) {
	sdk, err := readTree(rockpool.SDK, ".")
	if err != nil {
		return nil, err
	}
	example, err := readTree(template, "template")
	if err != nil {
		return nil, err
	}
	// The SDK imports one outside package, at the version that this Rockpool was built with.
	pdkLines := regexp.MustCompile(`github\.com/extism/go-pdk .*\n`)
	requirements := fmt.Sprintf("%s\nrequire %s", regexp.MustCompile(`(?m)^go .*\n`).Find(sdk["go.mod"]), pdkLines.Find(sdk["go.mod"]))
	files := map[string][]byte{"go.sum": bytes.Join(pdkLines.FindAll(sdk["go.sum"], -1), nil)}
	sdk["go.mod"] = []byte("module rockpool\n\n" + requirements)
	delete(sdk, "go.sum")
	for file, content := range sdk {
		if !strings.HasSuffix(file, "_test.go") {
			files[path.Join(sdkDir, file)] = content
		}
	}
	fill := strings.NewReplacer("{{name}}", name, "{{tool}}", strings.ReplaceAll(name, "-", "_"),
		"{{contract}}", wit.Contract, "{{requirements}}", requirements, "{{sdk}}", sdkDir)
	for file, content := range example {
		files[strings.TrimSuffix(strings.TrimPrefix(file, "template/"), ".tmpl")] = []byte(fill.Replace(string(content)))
	}
	return files, nil
}

func readTree(tree fs.FS, root string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
}
