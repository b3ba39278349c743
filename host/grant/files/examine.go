package files

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"rockpool/host/grant/kind"
	"rockpool/host/internal/paths"
	"rockpool/wit"
)

// Examine implements kind.Rules.
func (r Rules) Examine(ctx context.Context, s kind.Setup) []kind.Finding {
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
	if problem == nil && isOwn(ctx, s, nearest, isFile) {
		problem = fmt.Errorf("%s is among Rockpool's own files, which no module may reach", path)
	}
	switch {
	case problem != nil:
		return finding(kind.Fault, problem.Error(), "mend that, or point "+key+" somewhere else")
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

// isOwn asks the code that enforces grants, so that the two cannot disagree.
func isOwn(ctx context.Context, s kind.Setup, path string, isFile bool) bool {
	probe := Rules{Common: kind.Common{Kind: KindFolder}, Verbs: []Verb{VerbRead}}
	if isFile {
		probe.Kind = KindFile
	}
	_, err := new(Session).Stat(ctx, New(probe, nil, path, s.OwnFiles), wit.Target{})
	return wit.Denied.Is(err)
}
