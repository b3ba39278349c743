package files

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// Trash takes a file away, as a version that is never pruned.
func (c *Session) Trash(ctx context.Context, g *Grant, target wit.Target) (wit.Version, error) {
	if err := g.allow(VerbTrash); err != nil {
		return wit.Version{}, err
	}
	s, err := c.resolveLocked(ctx, g, target.Path, reach{file: true})
	if err != nil {
		return wit.Version{}, err
	}
	defer s.close()
	if err := checkMovable(s, target.Path); err != nil {
		return wit.Version{}, err
	}
	version, err := g.retire(s, trashedSuffix, func() error { return nil }, func() error {
		if !s.unchanged() {
			return changed(s.path())
		}
		return unix.Unlinkat(s.dir, s.name, 0)
	})
	if err == nil {
		err = g.sync(s.dir)
	}
	return version, explain(s.path(), err)
}

// Versions lists what was saved of a path, newest first.
func (*Session) Versions(_ context.Context, g *Grant, target wit.Target) ([]wit.Version, error) {
	if err := g.allow(VerbList); err != nil {
		return nil, err
	}
	sh, err := g.shelfOf(target.Path)
	if sh == nil {
		return nil, err
	}
	defer sh.close()
	var versions []wit.Version
	for _, name := range slices.Backward(sh.names) {
		var stat unix.Stat_t
		if unix.Fstatat(sh.dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil {
			version, _ := parseVersion(name)
			version.Size = stat.Size
			versions = append(versions, version)
		}
	}
	return versions, nil
}

// Restore puts a version back, and saves what it replaces.
func (c *Session) Restore(ctx context.Context, g *Grant, request wit.RestoreRequest) (wit.Entry, error) {
	path := request.Target.Path
	if err := g.allow(VerbReplace); err != nil {
		return wit.Entry{}, err
	}
	sh, err := g.shelfOf(path)
	if err != nil {
		return wit.Entry{}, err
	}
	at := -1
	if sh != nil {
		defer sh.close()
		at = slices.IndexFunc(sh.names, func(name string) bool { return name == request.ID+replacedSuffix || name == request.ID+trashedSuffix })
	}
	if at < 0 {
		return wit.Entry{}, wit.NotFound.Errorf("%q has no saved version %.40q", path, request.ID)
	}
	s, err := c.resolveLocked(ctx, g, path, reach{file: true, parents: g.allow(VerbMkdir) == nil})
	if err != nil {
		return wit.Entry{}, err
	}
	defer s.close()
	if err = g.checkWrite(s, 0); err == nil {
		err = g.copyFile(&spot{dir: sh.dir, name: sh.names[at]}, s)
	}
	if err != nil {
		return wit.Entry{}, explain(path, err)
	}
	return describe(s.path(), s.stat, time.Now()), nil
}

// shelfOf opens a path's versions, which outlive the file and its folder. It returns nil if there are none.
func (g *Grant) shelfOf(path string) (*shelf, error) {
	if g.history == 0 {
		return nil, wit.Denied.Errorf("this grant keeps no history")
	}
	s, err := g.resolve(path, reach{file: true})
	if wit.NotFound.Is(err) {
		if s, err = g.resolve("", reach{}); err == nil {
			s.segments, _ = split(path)
		}
	}
	if wit.NotFound.Is(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer s.close()
	sh, err := openShelf(s.root, s.segments, false)
	if errors.Is(err, unix.ENOENT) {
		return nil, nil
	}
	return sh, explain(path, err)
}
