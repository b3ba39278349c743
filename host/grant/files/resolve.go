package files

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"rockpool/host/internal/paths"
	"rockpool/wit"
)

const maxLinks = 16

// resolvedPath is a name in an open folder, reached without breaking the grant.
type resolvedPath struct {
	root *rootInfo
	dir  int
	// name is as spelled on disk, and "." for the root.
	name string
	// segments lead here from the root, through no link.
	segments []string
	// stat is nil when nothing has the name.
	stat *unix.Stat_t
	// isLink says that the path's last segment was a link to here.
	isLink bool
}

func (p *resolvedPath) close()         { closeFD(p.dir) }
func (p *resolvedPath) path() string   { return strings.Join(p.segments, "/") }
func (p *resolvedPath) isFolder() bool { return is(p.stat, unix.S_IFDIR) }

func is(stat *unix.Stat_t, format uint32) bool {
	return stat != nil && uint32(stat.Mode)&unix.S_IFMT == format //nolint:unconvert // Mode is narrower on macOS
}

// resolveOptions say what resolving a path is for.
type resolveOptions struct {
	// file requires an allowed extension, and refuses a folder.
	file bool
	// create makes a missing root, and parents the folders under it.
	create, parents bool
}

// resolve walks a path. The caller closes the path.
func (g *Grant) resolve(path string, options resolveOptions) (*resolvedPath, error) {
	rootPath, segments, err := g.locate(path, options)
	if err != nil {
		return nil, err
	}
	path = strings.Join(segments, "/")
	isLink := false
	for links := range maxLinks {
		dir, root, err := g.openRoot(rootPath, options.create)
		if errors.Is(err, unix.ENOTDIR) {
			return nil, wit.Invalid.Errorf("the granted folder is a file; %s", g.howToChange())
		} else if err != nil {
			return nil, explain(path, err)
		}
		p := &resolvedPath{root: root, dir: dir, name: ".", isLink: isLink}
		if why := g.barred(root, foldPath(segments)); why != "" && links > 0 {
			err = wit.Denied.Errorf("%q goes through a link that leads to %s", path, why)
		} else if why != "" {
			err = wit.Denied.Errorf("%q is out of reach: it leads to %s", path, why)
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
		target, err := filepath.EvalSymlinks(filepath.Join(root.real, p.path()))
		if inside := segmentsOf(root.real); err == nil && hasPrefix(segmentsOf(target), inside) {
			segments = slices.Concat(segmentsOf(target)[len(inside):], rest)
			continue
		}
		return nil, wit.Denied.Errorf("%q is a link that leads outside the root, or nowhere", p.path())
	}
	return nil, wit.Denied.Errorf("%q goes through too many links", path)
}

// locate makes the checks that need no disk, so that a refused path creates nothing.
func (g *Grant) locate(path string, options resolveOptions) (root string, segments []string, err error) {
	if g.kind == KindFile {
		if path != "" {
			return "", nil, wit.Denied.Errorf("a file grant reaches its one file, by the empty path")
		}
		file, stat := g.path, new(unix.Stat_t)
		if unix.Lstat(file, stat) != nil || is(stat, unix.S_IFLNK) { // the owner's link may lead to any folder
			file = paths.Real(file)
		}
		return filepath.Dir(file), []string{filepath.Base(file)}, nil
	}
	if segments, err = split(path); err != nil {
		return "", nil, err
	}
	if why := g.barred(nil, foldPath(segments)); why != "" {
		return "", nil, wit.Denied.Errorf("%q is out of reach: it has %s", path, why)
	}
	if options.file && len(segments) == 0 {
		return "", nil, wit.Invalid.Errorf("the path names the root folder, not a file")
	}
	if options.file {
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
		if err := p.look(); err != nil || i == len(segments)-1 || is(p.stat, unix.S_IFLNK) {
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
			if err = checkNewName(strings.Join(segments[i:], "/")); err == nil {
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

// look finds what has the path's name now, in either Unicode spelling.
func (p *resolvedPath) look() error {
	p.stat = new(unix.Stat_t)
	err := unix.Fstatat(p.dir, p.name, p.stat, unix.AT_SYMLINK_NOFOLLOW)
	if errors.Is(err, unix.ENOENT) && !isASCII(p.name) {
		names, _ := readFolder(p.dir)
		if name := spelledAmong(names, p.name); name != p.name {
			p.name, p.segments[len(p.segments)-1] = name, name
			err = unix.Fstatat(p.dir, p.name, p.stat, unix.AT_SYMLINK_NOFOLLOW)
		}
	}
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
	case options.file && p.isLink && !g.allowsExtension(p.name):
		return wit.Denied.Errorf("%q is a link to a file whose extension is not allowed", path)
	}
	return nil
}
