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
	p, err := c.resolveLocked(ctx, g, target.Path, resolveOptions{file: true})
	if err != nil {
		return wit.Version{}, err
	}
	defer p.close()
	if err := checkMovable(p, target.Path); err != nil {
		return wit.Version{}, err
	}
	version, err := g.retire(p, trashedSuffix, func() error { return nil }, func() error {
		if !p.unchanged() {
			return changed(p.path())
		}
		return unix.Unlinkat(p.dir, p.name, 0)
	})
	if err == nil {
		err = g.sync(p.dir)
	}
	return version, explain(p.path(), err)
}

// Versions lists what was saved of a path, newest first.
func (*Session) Versions(_ context.Context, g *Grant, target wit.Target) ([]wit.Version, error) {
	if err := g.allow(VerbList); err != nil {
		return nil, err
	}
	h, err := g.historyOf(target.Path)
	if h == nil {
		return nil, err
	}
	defer h.close()
	var versions []wit.Version
	for _, name := range slices.Backward(h.names) {
		if stat := statAt(h.dir, name); stat != nil {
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
	h, err := g.historyOf(path)
	if err != nil {
		return wit.Entry{}, err
	}
	at := -1
	if h != nil {
		defer h.close()
		at = slices.IndexFunc(h.names, func(name string) bool { return name == request.ID+replacedSuffix || name == request.ID+trashedSuffix })
	}
	if at < 0 {
		return wit.Entry{}, wit.NotFound.Errorf("%q has no saved version %.40q", path, request.ID)
	}
	p, err := c.resolveLocked(ctx, g, path, resolveOptions{file: true, parents: g.allow(VerbMkdir) == nil})
	if err != nil {
		return wit.Entry{}, err
	}
	defer p.close()
	if err = g.checkWrite(p, 0); err == nil {
		err = g.copyFile(&resolvedPath{dir: h.dir, name: h.names[at]}, p)
	}
	if err != nil {
		return wit.Entry{}, explain(path, err)
	}
	return describe(p.path(), p.stat, time.Now()), nil
}

// historyOf opens a path's versions, which outlive the file and its folder. It returns nil if there are none.
func (g *Grant) historyOf(path string) (*history, error) {
	if g.history == 0 {
		return nil, wit.Denied.Errorf("this grant keeps no history")
	}
	p, err := g.resolve(path, resolveOptions{file: true})
	if wit.NotFound.Is(err) {
		if p, err = g.resolve("", resolveOptions{}); err == nil {
			p.segments, _ = split(path)
		}
	}
	if wit.NotFound.Is(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer p.close()
	h, err := openHistory(p.root, p.segments, false)
	if errors.Is(err, unix.ENOENT) {
		return nil, nil
	}
	return h, explain(path, err)
}
