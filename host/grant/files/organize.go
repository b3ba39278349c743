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
	s, err := g.resolve(place.Target.Path, reach{create: true, parents: place.Parents})
	if err != nil {
		return wit.Entry{}, err
	}
	defer s.close()
	if s.stat != nil && (!s.isFolder() || !place.Parents) {
		return wit.Entry{}, exists(cmp.Or(s.path(), "."))
	}
	if s.stat == nil {
		if err := checkNewName(s.name); err != nil {
			return wit.Entry{}, err
		}
		fd, err := g.makeFolder(s.dir, s.name)
		if err != nil {
			return wit.Entry{}, explain(s.path(), err)
		}
		defer closeFD(fd)
		s.stat = new(unix.Stat_t)
		if err := unix.Fstat(fd, s.stat); err != nil {
			return wit.Entry{}, explain(s.path(), err)
		}
	}
	return describe(s.path(), s.stat, time.Now()), nil
}

// Remove deletes a file from a cache.
func (c *Session) Remove(ctx context.Context, g *Grant, target wit.Target) (none wit.None, err error) {
	if err := g.allow(VerbRemove); err != nil {
		return none, err
	}
	s, err := c.resolveLocked(ctx, g, target.Path, reach{file: true, create: true})
	if err != nil {
		return none, err
	}
	defer s.close()
	if s.stat == nil {
		return none, nil
	}
	return none, explain(s.path(), unix.Unlinkat(s.dir, s.name, 0))
}

// Move renames a file, or a folder that holds only what the grant could move itself.
func (c *Session) Move(ctx context.Context, g *Grant, request wit.MoveRequest) (wit.Entry, error) {
	if err := g.allow(VerbMove); err != nil {
		return wit.Entry{}, err
	}
	path := request.Place.Target.Path
	from, err := g.resolve(path, reach{})
	if err != nil {
		return wit.Entry{}, err
	}
	defer from.close()
	how := reach{file: !from.isFolder()}
	if err = checkMovable(from, path); err == nil && how.file {
		err = g.checkExtension(from.path())
	}
	if err != nil {
		return wit.Entry{}, err
	}
	if target, _ := split(request.To); hasPrefix(target, from.segments) && len(target) > len(from.segments) {
		return wit.Entry{}, wit.Invalid.Errorf("%q cannot be moved into itself", path)
	}
	to, err := g.resolve(request.To, reach{file: how.file, parents: request.Place.Parents})
	if err != nil {
		return wit.Entry{}, err
	}
	defer to.close()
	if err := c.move(ctx, g, from, to, how); err != nil {
		return wit.Entry{}, explain(to.path(), err)
	}
	return describe(to.path(), from.stat, time.Now()), nil
}

func (c *Session) move(ctx context.Context, g *Grant, from, to *spot, how reach) error {
	if err := c.lockBoth(ctx, from.dir, to.dir); err != nil {
		return err
	}
	if err := cmp.Or(g.lookAgain(from, how), checkMovable(from, from.path()), to.look(), checkNewName(to.name)); err != nil {
		return err
	}
	if from.isFolder() == how.file { // the new name was checked for the other kind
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
func (g *Grant) contents(ctx context.Context, from, to *spot) ([][]string, error) {
	// A writer that has the folder open could add to it after the check below.
	if slices.ContainsFunc(to.root.ownFiles, func(own []string) bool { return hasPrefix(own, foldPath(to.segments)) }) {
		return nil, wit.Denied.Errorf("%q is out of reach: it would hold Rockpool's own files", to.path())
	}
	var inside [][]string
	err := g.visit(ctx, from, true, func(f found) error {
		inner := strings.Split(f.path, "/")[len(from.segments):]
		switch {
		case f.name == tempName:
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

// lockBoth takes two locks in an order that every process agrees on.
func (c *Session) lockBoth(ctx context.Context, a, b int) error {
	idA, errA := identifyFolder(a)
	idB, errB := identifyFolder(b)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	if idA.inode > idB.inode {
		a, b = b, a
	}
	if err := c.lock(ctx, a); err != nil || idA == idB {
		return err
	}
	return c.lock(ctx, b)
}

func checkMovable(s *spot, path string) error {
	switch {
	case s.stat == nil:
		return missing(path)
	case s.isLink:
		return wit.Denied.Errorf("%q is a link to %q; links are not moved or trashed", path, s.path())
	case len(s.segments) == 0:
		return wit.Denied.Errorf("the root itself cannot be moved")
	}
	return nil
}
