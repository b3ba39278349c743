package files

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/text/unicode/norm"

	"rockpool/host/internal/paths"
	"rockpool/wit"
)

const maxLinks = 16

// resolvedPath is a name in an open folder, reached without breaking the grant.
type resolvedPath struct {
	root *rootInfo
	dir  int
	// lock, unless nil, holds the folder's lock.
	lock *os.File
	// name is as spelled on disk, and "." for the root.
	name string
	// segments lead here from the root, through no link.
	segments []string
	location location
	// stat is nil when nothing has the name.
	stat *unix.Stat_t
	// isLink says that the last segment asked for was a link to here, and lookAlike that some segment only resembled its name.
	isLink, lookAlike bool
}

func (p *resolvedPath) close() {
	closeFD(p.dir)
	p.lock.Close()
}

func (p *resolvedPath) path() string   { return strings.Join(p.segments, "/") }
func (p *resolvedPath) isFolder() bool { return is(p.stat, unix.S_IFDIR) }

// open opens the file and updates its stat. Whatever was seen before, a link or a FIFO may have the name by now.
func (p *resolvedPath) open(flags int) (*os.File, error) {
	fd, err := unix.Openat(p.dir, p.name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, err
	}
	if p.stat = statOf(fd); !is(p.stat, unix.S_IFREG) {
		closeFD(fd)
		return nil, notRegular(p.path())
	}
	return os.NewFile(uintptr(fd), p.name), nil
}

func (p *resolvedPath) readAll() ([]byte, error) {
	file, err := p.open(unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readOpened(file, p.stat.Size)
}

// resolveOptions say what a path is resolved for.
type resolveOptions struct {
	// file requires an allowed extension, and refuses a folder.
	file bool
	// anyExtension lifts the first of those.
	anyExtension bool
	// create makes a missing root, and parents the folders under it.
	create, parents bool
}

// resolve walks a path. The caller closes the result.
func (g *Grant) resolve(path string, options resolveOptions) (*resolvedPath, error) {
	rootPath, segments, err := g.locate(path, options)
	if err != nil {
		return nil, err
	}
	path = strings.Join(segments, "/")
	isLink := false
	for links := range maxLinks {
		dir, root, err := g.openRoot(rootPath, options.create)
		if err != nil {
			return nil, explain(path, err)
		}
		p := &resolvedPath{root: root, dir: dir, name: ".", location: root.location, isLink: isLink}
		if why := g.barredPath(root, segments); why != "" && links > 0 {
			err = wit.Denied.Errorf("%q goes through a link that leads to %s", path, why)
		} else if why != "" {
			err = outOfReach(path, why)
		} else {
			err = g.walk(p, segments, options.parents)
		}
		if err == nil && !is(p.stat, unix.S_IFLNK) {
			if err = g.checkKind(p, path, options); err == nil {
				return p, nil
			}
		}
		p.close()
		if err != nil {
			return nil, explain(path, err)
		}
		// The link is only read here. The walk starts again and follows nothing.
		rest := segments[len(p.segments):]
		isLink = isLink || len(rest) == 0
		target, inside := root.linkTarget(p.path())
		if !inside {
			return nil, wit.Denied.Errorf("%q is a link that leads outside the root, or nowhere", p.path())
		}
		segments = slices.Concat(target, rest)
	}
	return nil, wit.Denied.Errorf("%q goes through too many links", path)
}

// linkTarget is where a link in the root leads, if that is something in the root.
func (root *rootInfo) linkTarget(path string) (segments []string, inside bool) {
	target, err := filepath.EvalSymlinks(filepath.Join(root.real, path))
	if err != nil || !paths.Within(root.real, target) {
		return nil, false
	}
	return segmentsOf(target)[len(segmentsOf(root.real)):], true
}

// locate makes the checks that need no disk, so that a refused path creates nothing.
func (g *Grant) locate(path string, options resolveOptions) (root string, segments []string, err error) {
	if g.kind == KindFile {
		if path != "" {
			return "", nil, wit.Denied.Errorf("a file grant reaches its one file, by the empty path")
		}
		file := g.path
		if stat := statAt(unix.AT_FDCWD, file); stat == nil || is(stat, unix.S_IFLNK) { // the owner's link may lead to any folder
			file = paths.Real(file)
		}
		return filepath.Dir(file), []string{filepath.Base(file)}, nil
	}
	if segments, err = split(path); err != nil {
		return "", nil, err
	}
	if g.only != nil && !slices.Contains(g.only, strings.Join(segments, "/")) {
		return "", nil, wit.Denied.Errorf("%q is not one of the granted files", path)
	}
	if why := g.barredPath(nil, segments); why != "" {
		return "", nil, outOfReach(path, why)
	}
	if options.file && len(segments) == 0 {
		return "", nil, wit.Invalid.Errorf("the path names the root folder, not a file")
	}
	if options.file && !options.anyExtension {
		err = g.checkExtension(strings.Join(segments, "/"))
	}
	if err == nil && options.parents && len(segments) > 1 {
		err = g.allow(VerbMkdir)
	}
	return g.path, segments, err
}

// walk moves p along the segments. It stops early at a link.
func (g *Grant) walk(p *resolvedPath, segments []string, parents bool) error {
	if len(segments) == 0 {
		return p.look()
	}
	for i, segment := range segments {
		p.name, p.segments = segment, append(p.segments, segment)
		if err := g.find(p); err != nil || i == len(segments)-1 || is(p.stat, unix.S_IFLNK) {
			return err
		}
		var next int
		var err error
		switch {
		case p.isFolder():
			next, err = openFolder(p.dir, p.name)
		case p.stat != nil:
			return wit.NotFound.Errorf("%q is a file, not a folder", p.path())
		case !parents:
			return wit.NotFound.Errorf("the folder %q does not exist", p.path())
		default:
			if err = cmp.Or(checkNewName(strings.Join(segments[i:], "/")), g.checkQuota(p, 0)); err == nil {
				next, err = g.makeFolder(p.dir, p.name)
			}
		}
		if err != nil {
			return err
		}
		p.close()
		p.dir = next
	}
	return nil
}

// find looks for p's name, or else for its one look-alike, and refuses a protected place by whatever name.
func (g *Grant) find(p *resolvedPath) error {
	if err := p.look(); err != nil {
		return err
	}
	// A name with a tilde may be a Windows drive's second name for one that is out of reach.
	if g.hasPeoplesNames() && (p.stat == nil || strings.Contains(p.name, "~")) {
		folder, err := g.names.recall(p.dir)
		if err != nil {
			return err
		}
		switch names := folder.lookAlikes(p.name); {
		case len(names) > 1:
			return wit.Invalid.Errorf("%q does not exist, and could mean any of %+q; give one of those exactly", p.path(), names)
		case len(names) == 1:
			p.lookAlike = p.lookAlike || norm.NFC.String(names[0]) != norm.NFC.String(p.name)
			p.name, p.segments[len(p.segments)-1] = names[0], names[0]
			if err := p.look(); err != nil {
				return err
			}
		case p.stat != nil:
			return wit.Denied.Errorf("%q is a short name; give the whole one", p.path())
		}
	}
	p.location = p.root.protected.child(p.location, fold(p.name), p.stat)
	if place := p.root.protected.covers(p.location); place != "" {
		return outOfReach(p.path(), place)
	}
	return nil
}

// look sees what has exactly p's name now.
func (p *resolvedPath) look() error {
	p.stat = new(unix.Stat_t)
	err := unix.Fstatat(p.dir, p.name, p.stat, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		p.stat = nil
	}
	if errors.Is(err, unix.ENOENT) {
		return nil
	}
	return err
}

func (g *Grant) checkKind(p *resolvedPath, path string, options resolveOptions) error {
	switch {
	case p.stat != nil && !p.isFolder() && !is(p.stat, unix.S_IFREG):
		return notRegular(path)
	case options.file && p.isFolder():
		return wit.Invalid.Errorf("%q is a folder, not a file", path)
	case options.file && !options.anyExtension && !g.allowsExtension(p.name):
		return wit.Denied.Errorf("%q leads to a file whose extension is not allowed", path)
	}
	return nil
}
