package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rockpool/host/internal/paths"
)

// This package compiles its patterns where it uses them, so that it adds nothing to the host's start.
const (
	packageName = `(@[\w][\w.-]*/)?[\w][\w.-]*`
	// registryVersion is a range, a tag or another registry package. It is no path, address or git repository.
	registryVersion = `(npm:` + packageName + `@?)?([\w^~<>=*][\w.^~<>=*|+ -]*)?`
)

// regexpOf compiles a pattern that must match a whole text.
func regexpOf(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

func matches(pattern, text string) bool { return regexpOf(pattern).MatchString(text) }

// npm runs the owner's npm, with their registry settings, in a folder of ours. No package's script runs,
// and no git does, since npm prepares a git dependency by running its scripts.
func npm(ctx context.Context, dir string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	dir = paths.Real(dir) // npm takes a prefix that leads through a link for a package of its own
	cmd := exec.CommandContext(ctx, "npm", append(args, "--prefix", dir, "--ignore-scripts", "--git=false", "--no-bin-links",
		"--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error")...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("importing a plugin needs npm on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("`npm %s` failed (%w): %.400s", args[0], err, strings.ReplaceAll(stderr.String(), "npm error", ""))
	}
	return out, nil
}

// npmPack downloads a package's archive into dir, and returns its path.
func npmPack(ctx context.Context, dir, spec string) (string, error) {
	if !matches(packageName+`(@`+registryVersion+`)?`, spec) {
		return "", fmt.Errorf("%.100q is not a package's name, such as npm:@scope/name@1.2.3", spec)
	}
	if err := writeDependencies(dir, nil); err != nil {
		return "", err
	}
	out, err := npm(ctx, dir, "pack", spec, "--json", "--pack-destination", dir)
	return filepath.Join(dir, filepath.Base(gjson.GetBytes(out, "@values.0.filename").Str)), err
}

// npmInstall puts packages, given with their versions, into dir/node_modules.
func npmInstall(ctx context.Context, dir string, dependencies map[string]string) error {
	for name, version := range dependencies {
		if !matches(registryVersion, version) {
			return fmt.Errorf("its dependency %s is %.100q, which is not in a registry; install it in the plugin's folder, and import that", name, version)
		}
	}
	if err := writeDependencies(dir, dependencies); err != nil {
		return err
	}
	_, err := npm(ctx, dir, "install", "--omit=optional", "--legacy-peer-deps", "--no-package-lock")
	return err
}

func writeDependencies(dir string, dependencies map[string]string) error {
	return writeFile(filepath.Join(dir, "package.json"), bytes.NewReader(jsonOf(object{"private": true, "dependencies": dependencies})))
}
