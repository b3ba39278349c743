package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// stamp differs once a server in dir would start with other files than before.
func (g *Grant) stamp(dir string) string {
	var stamp strings.Builder
	stamp.WriteString(dir)
	env := g.environment()
	for _, pattern := range g.rules.Server.RestartOn {
		for _, path := range watchedPaths(pattern, dir, env) {
			if entries, err := os.ReadDir(path); err == nil {
				for _, entry := range entries {
					stampFile(&stamp, filepath.Join(path, entry.Name()))
				}
			} else {
				stampFile(&stamp, path)
			}
		}
	}
	return stamp.String()
}

func stampFile(stamp *strings.Builder, path string) {
	if info, err := os.Stat(path); err == nil {
		fmt.Fprintln(stamp, path, info.Size(), info.ModTime().UnixNano())
	}
}

// watchedPaths expands a leading $VARIABLE. Like a project's config file, a
// relative path is looked for in the working folder and in each one above it.
func watchedPaths(pattern, dir string, env map[string]string) []string {
	if first, rest, _ := strings.Cut(pattern, "/"); strings.HasPrefix(first, "$") {
		if env[first[1:]] == "" {
			return nil
		}
		return []string{filepath.Join(env[first[1:]], rest)}
	}
	if filepath.IsAbs(pattern) {
		return []string{pattern}
	}
	paths := []string{filepath.Join(dir, pattern)}
	for dir != "/" {
		dir = filepath.Dir(dir)
		paths = append(paths, filepath.Join(dir, pattern))
	}
	return paths
}
