package files

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"rockpool/host/grant/kind"
	"rockpool/host/internal/config"
	"rockpool/host/internal/paths"
)

// Examine implements kind.Rules.
func (r Rules) Examine(_ context.Context, s kind.Setup) []kind.Finding {
	if !r.hasPath() {
		return nil
	}
	path, key := r.Path.Get(s.Settings), s.Key(r.Path.Setting)
	finding := func(level kind.Level, text, fix string) []kind.Finding {
		return []kind.Finding{{Level: level, Subject: key, Text: text, Fix: fix}}
	}
	if path == "" {
		return finding(kind.Advice, "not set, so the module has no files there", "set "+key)
	}
	writes := slices.ContainsFunc(r.Verbs, func(verb Verb) bool { return verb != VerbRead && verb != VerbList })
	nearest := paths.Nearest(path)
	isFile := r.Kind == KindFile && nearest == path
	problem := CheckAccess(path, r.Kind == KindFile, writes)
	if problem == nil && isFile && writes {
		problem = CheckAccess(filepath.Dir(path), false, true) // a replace goes through a new file
	}
	g := New(r, s, path)
	root, refusal := g.inspect(path)
	if problem == nil && refusal != nil {
		problem = fmt.Errorf("%s is among %s, which no module may reach", path, root.protected.covers(root.location))
	}
	instructions := ""
	if writes && r.Kind == KindFolder && g.allowsExtension(".md") {
		instructions = findInstructions(s.Config, path)
	}
	switch {
	case problem != nil:
		return finding(kind.Fault, problem.Error(), "mend that, or point "+key+" somewhere else")
	case g.wasSeen() && paths.Nearest(g.rootPath()) != g.rootPath():
		return finding(kind.Fault, g.rootPath()+" is gone, and no write will make it anew", "mount its drive, make it again, or point "+key+" somewhere else")
	case instructions != "":
		return finding(kind.Advice, path+" holds an agent's own instructions ("+instructions+"), which the module could rewrite", "point "+key+" at a folder that holds only notes")
	case nearest == path:
		return finding(kind.OK, path, "")
	case writes:
		return finding(kind.Advice, path+" does not exist yet; the first write creates it", "if your data is somewhere else, set "+key)
	default:
		return finding(kind.Advice, path+" does not exist", "create it, or set "+key)
	}
}

// CheckAccess says why this user could not use, or create, a file or folder. It writes nothing.
func CheckAccess(path string, isFile, writes bool) error {
	nearest := paths.Nearest(path)
	info, err := os.Stat(nearest)
	wantFile := isFile && nearest == path
	switch {
	case err != nil:
		return fmt.Errorf("%s is a link to something that is out of reach", nearest)
	case wantFile && !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", nearest)
	case !wantFile && !info.IsDir():
		return fmt.Errorf("%s is not a folder", nearest)
	}
	mode, action := uint32(unix.R_OK), "read"
	if writes {
		mode, action = mode|unix.W_OK, "read and write"
	}
	if !wantFile {
		mode |= unix.X_OK
	}
	if err := unix.Access(nearest, mode); err != nil {
		return fmt.Errorf("this user cannot %s %s (%w)", action, nearest, err)
	}
	return nil
}

// findInstructions returns a file or folder of an agent's instructions that lies in a folder, or the folder lies in.
func findInstructions(c *config.Config, folder string) string {
	folder = paths.Real(folder)
	workspaces := append(configuredWorkspaces(c), folder)
	for _, state := range stateFolders(c) {
		usual, _ := filepath.Glob(filepath.Join(state, "workspace*"))
		workspaces = append(workspaces, usual...)
	}
	for _, workspace := range workspaces {
		for _, name := range []string{"AGENTS.md", "SOUL.md", "IDENTITY.md", "TOOLS.md", "HEARTBEAT.md", "BOOT.md", "CLAUDE.md", "skills"} {
			path := filepath.Join(paths.Real(workspace), name)
			isNoteFolder := workspace == folder && name == "skills" // a vault may have one of that name
			if _, err := os.Stat(path); err == nil && !isNoteFolder && (paths.Within(folder, path) || paths.Within(path, folder)) {
				return path
			}
		}
	}
	return ""
}
