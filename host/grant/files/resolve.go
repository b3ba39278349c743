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

// spot is a name in an open folder, reached without breaking the grant.
type spot struct {
	root *rootInfo
	dir  int
	// name is as spelled on disk, and "." for the root.
	name string
	// segments lead here from the root, through no link.
	segments []string
	// stat is nil when nothing has the name.
	stat *unix.Stat_t
	// isLink says that the path's last segment was a link to this spot.
	isLink bool
}

func (s *spot) close()         { closeFD(s.dir) }
func (s *spot) path() string   { return strings.Join(s.segments, "/") }
func (s *spot) isFolder() bool { return is(s.stat, unix.S_IFDIR) }

func is(stat *unix.Stat_t, format uint32) bool {
	return stat != nil && uint32(stat.Mode)&unix.S_IFMT == format //nolint:unconvert // Mode is narrower on macOS
}

// reach says what resolving a path is for.
type reach struct {
	// file requires an allowed extension, and refuses a folder.
	file bool
	// create makes a missing root, and parents the folders under it.
	create, parents bool
}

// resolve walks a path. The caller closes the spot.
func (g *Grant) resolve(path string, how reach) (*spot, error) {
	rootPath, segments, err := g.locate(path, how)
	if err != nil {
		return nil, err
	}
	path = strings.Join(segments, "/")
	isLink := false
	for links := range maxLinks {
		dir, root, err := g.openRoot(rootPath, how.create)
		if errors.Is(err, unix.ENOTDIR) {
			return nil, wit.Invalid.Errorf("the granted folder is a file; %s", g.howToChange())
		} else if err != nil {
			return nil, explain(path, err)
		}
		s := &spot{root: root, dir: dir, name: ".", isLink: isLink}
		if why := g.barred(root, foldPath(segments)); why != "" && links > 0 {
			err = wit.Denied.Errorf("%q goes through a link that leads to %s", path, why)
		} else if why != "" {
			err = wit.Denied.Errorf("%q is out of reach: it leads to %s", path, why)
		} else {
			err = g.walk(s, segments, how.parents)
		}
		if err == nil && !is(s.stat, unix.S_IFLNK) {
			if err = g.checkKind(s, path, how); err == nil {
				return s, nil
			}
		}
		s.close()
		if err != nil {
			return nil, explain(path, err)
		}
		// The link is only read here. The walk starts again and follows nothing.
		rest := segments[len(s.segments):]
		isLink = isLink || len(rest) == 0
		target, err := filepath.EvalSymlinks(filepath.Join(root.real, s.path()))
		if inside := segmentsOf(root.real); err == nil && hasPrefix(segmentsOf(target), inside) {
			segments = slices.Concat(segmentsOf(target)[len(inside):], rest)
			continue
		}
		return nil, wit.Denied.Errorf("%q is a link that leads outside the root, or nowhere", s.path())
	}
	return nil, wit.Denied.Errorf("%q goes through too many links", path)
}

// locate makes the checks that need no disk, so that a refused path creates nothing.
func (g *Grant) locate(path string, how reach) (root string, segments []string, err error) {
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
	if how.file && len(segments) == 0 {
		return "", nil, wit.Invalid.Errorf("the path names the root folder, not a file")
	}
	if how.file {
		err = g.checkExtension(strings.Join(segments, "/"))
	}
	if err == nil && how.parents && len(segments) > 1 {
		err = g.allow(VerbMkdir)
	}
	return g.path, segments, err
}

// walk moves s along the segments. It stops early at a link.
func (g *Grant) walk(s *spot, segments []string, parents bool) error {
	if len(segments) == 0 {
		return s.look()
	}
	for i, segment := range segments {
		s.name, s.segments = segment, append(s.segments, segment)
		if err := s.look(); err != nil || i == len(segments)-1 || is(s.stat, unix.S_IFLNK) {
			return err
		}
		var next int
		var err error
		switch {
		case s.isFolder():
			next, err = openFolder(s.dir, s.name)
		case s.stat != nil:
			return wit.NotFound.Errorf("%q is a file, not a folder", s.path())
		case !parents:
			return wit.NotFound.Errorf("the folder %q does not exist", s.path())
		default:
			if err = checkNewName(strings.Join(segments[i:], "/")); err == nil {
				next, err = g.makeFolder(s.dir, s.name)
			}
		}
		if err != nil {
			return err
		}
		s.close()
		s.dir = next
	}
	return nil
}

// look finds what has the spot's name now, in either Unicode spelling.
func (s *spot) look() error {
	s.stat = new(unix.Stat_t)
	err := unix.Fstatat(s.dir, s.name, s.stat, unix.AT_SYMLINK_NOFOLLOW)
	if errors.Is(err, unix.ENOENT) && !isASCII(s.name) {
		names, _ := readFolder(s.dir)
		if name := spelledAmong(names, s.name); name != s.name {
			s.name, s.segments[len(s.segments)-1] = name, name
			err = unix.Fstatat(s.dir, s.name, s.stat, unix.AT_SYMLINK_NOFOLLOW)
		}
	}
	if err != nil {
		s.stat = nil
	}
	if errors.Is(err, unix.ENOENT) {
		return nil
	}
	return err
}

func (g *Grant) checkKind(s *spot, path string, how reach) error {
	switch {
	case s.stat != nil && !s.isFolder() && !is(s.stat, unix.S_IFREG):
		return notRegular(path)
	case how.file && s.isFolder():
		return wit.Invalid.Errorf("%q is a folder, not a file", path)
	case how.file && s.isLink && !g.allowsExtension(s.name):
		return wit.Denied.Errorf("%q is a link to a file whose extension is not allowed", path)
	}
	return nil
}
