package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// shipped are the files that go into a package as they are.
var shipped = []string{"package.json", "README.md", "CHANGELOG.md", "LICENSE", "host/openclaw/shim/*.js", "docs/*.md"}

// binaries is where a package holds its platform's folder. Each time that OpenClaw loads a plugin, the gateway stands
// still while it copies and hashes all but node_modules: 21 ms of processor time with this name, and 270 ms without.
const binaries = "bin/node_modules"

func packPlugin(ctx context.Context, out string) error {
	older, _ := filepath.Glob(filepath.Join(out, "rockpool-*.tgz"))
	for _, path := range append(older, filepath.Join(out, "plugin")) {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return pack(ctx, filepath.Join(out, "plugin"), out, thisPlatform)
}

func packArchives(ctx context.Context, out string, platforms []string) error {
	for _, platform := range platforms {
		dir := filepath.Join(out, platform)
		if err := errors.Join(pack(ctx, dir, out, platform), os.RemoveAll(dir)); err != nil {
			return err
		}
	}
	return nil
}

// pack assembles the plugin in dir and writes its archive into out.
func pack(ctx context.Context, dir, out, platform string) error {
	if err := errors.Join(copyShipped(dir), generate(dir), writeNotices(ctx, dir, platform)); err != nil {
		return err
	}
	if err := buildBinary(ctx, filepath.Join(dir, binaries, platform), platform); err != nil {
		return err
	}
	npmPackage, err := os.ReadFile("package.json")
	if err != nil {
		return err
	}
	archive := filepath.Join(out, fmt.Sprintf("rockpool-%s-%s.tgz", gjson.GetBytes(npmPackage, "version"), platform))
	fmt.Println(archive)
	return writeArchive(archive, dir)
}

func copyShipped(dir string) error {
	for _, pattern := range shipped {
		paths, _ := filepath.Glob(pattern) // the patterns are valid
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			if err := writeFile(filepath.Join(dir, path), content); err != nil {
				return err
			}
		}
	}
	return nil
}
