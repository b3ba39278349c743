package files

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// Mkdir makes a folder. With parents, one that exists is no error.
func (*Session) Mkdir(_ context.Context, g *Grant, place wit.Place) (wit.Entry, error) {
	if err := g.allow(VerbMkdir); err != nil {
		return wit.Entry{}, err
	}
	p, err := g.resolve(place.Target.Path, resolveOptions{create: true, parents: place.Parents})
	if err != nil {
		return wit.Entry{}, err
	}
	defer p.close()
	if p.stat != nil && (!p.isFolder() || !place.Parents) {
		return wit.Entry{}, exists(cmp.Or(p.path(), "."))
	}
	if p.stat == nil {
		if err := checkNewName(p.name); err != nil {
			return wit.Entry{}, err
		}
		fd, err := g.makeFolder(p.dir, p.name)
		if err != nil {
			return wit.Entry{}, explain(p.path(), err)
		}
		defer closeFD(fd)
		p.stat = new(unix.Stat_t)
		if err := unix.Fstat(fd, p.stat); err != nil {
			return wit.Entry{}, explain(p.path(), err)
		}
	}
	return describe(p.path(), p.stat, time.Now()), nil
}

// Remove deletes a file from a cache.
func (c *Session) Remove(ctx context.Context, g *Grant, target wit.Target) (none wit.None, err error) {
	if err := g.allow(VerbRemove); err != nil {
		return none, err
	}
	p, err := c.resolveLocked(ctx, g, target.Path, resolveOptions{file: true, create: true})
	if err != nil {
		return none, err
	}
	defer p.close()
	if p.stat == nil {
		return none, nil
	}
	return none, explain(p.path(), unix.Unlinkat(p.dir, p.name, 0))
}

// Move renames a file, or a folder that holds only what the grant could move itself.
func (c *Session) Move(ctx context.Context, g *Grant, request wit.MoveRequest) (wit.Entry, error) {
	if err := g.allow(VerbMove); err != nil {
		return wit.Entry{}, err
	}
	path := request.Place.Target.Path
	from, err := g.resolve(path, resolveOptions{})
	if err != nil {
		return wit.Entry{}, err
	}
	defer from.close()
	options := resolveOptions{file: !from.isFolder()}
	if err = checkMovable(from, path); err == nil && options.file {
		err = g.checkExtension(from.path())
	}
	if err != nil {
		return wit.Entry{}, err
	}
	if target, _ := split(request.To); hasPrefix(target, from.segments) && len(target) > len(from.segments) {
		return wit.Entry{}, wit.Invalid.Errorf("%q cannot be moved into itself", path)
	}
	to, err := g.resolve(request.To, resolveOptions{file: options.file, parents: request.Place.Parents})
	if err != nil {
		return wit.Entry{}, err
	}
	defer to.close()
	if err := c.move(ctx, g, from, to, options); err != nil {
		return wit.Entry{}, explain(to.path(), err)
	}
	return describe(to.path(), from.stat, time.Now()), nil
}

func (c *Session) move(ctx context.Context, g *Grant, from, to *resolvedPath, options resolveOptions) error {
	if err := c.lock(ctx, from.dir, to.dir); err != nil {
		return err
	}
	if err := cmp.Or(g.lookAgain(from, options), checkMovable(from, from.path()), to.look(), checkNewName(to.name)); err != nil {
		return err
	}
	if from.isFolder() == options.file { // the new name was checked for the other kind
		return changed(from.path())
	}
	if to.stat != nil {
		return exists(cmp.Or(to.path(), "."))
	}
	carried := [][]string{nil}
	if from.isFolder() {
		var err error
		if carried, err = g.contents(ctx, from, to); err != nil {
			return err
		}
	}
	if err := renameNew(from.dir, from.name, to.dir, to.name); err != nil {
		return err
	}
	for _, inner := range carried {
		// The versions are still under the old path if this fails.
		_ = carryHistory(from.root, slices.Concat(from.segments, inner), slices.Concat(to.segments, inner))
	}
	return errors.Join(g.sync(to.dir), g.sync(from.dir))
}

// contents lists the files in a folder that is about to move, relative to it.
func (g *Grant) contents(ctx context.Context, from, to *resolvedPath) ([][]string, error) {
	// A writer that has the folder open could add to it after the check below.
	if slices.ContainsFunc(to.root.ownFiles, func(own []string) bool { return hasPrefix(own, foldPath(to.segments)) }) {
		return nil, wit.Denied.Errorf("%q is out of reach: it would hold Rockpool's own files", to.path())
	}
	var inside [][]string
	err := g.visit(ctx, from, true, func(f found) error {
		inner := strings.Split(f.path, "/")[len(from.segments):]
		switch {
		case f.name == draftName:
		case f.barred:
			return wit.Denied.Errorf("%q cannot be moved as a whole, because something in it is blocked; move its files one by one", from.path())
		case is(f.stat, unix.S_IFDIR):
		case is(f.stat, unix.S_IFREG) && g.allowsExtension(f.name):
			inside = append(inside, inner)
		default:
			return wit.Denied.Errorf("%q cannot be moved as a whole, because %q is a link or has another extension; move its files one by one", from.path(), f.path)
		}
		return nil
	})
	return inside, err
}

func checkMovable(p *resolvedPath, path string) error {
	switch {
	case p.stat == nil:
		return missing(path)
	case p.isLink:
		return wit.Denied.Errorf("%q is a link to %q; links are not moved or trashed", path, p.path())
	case len(p.segments) == 0:
		return wit.Denied.Errorf("the root itself cannot be moved")
	}
	return nil
}
