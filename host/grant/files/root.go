package files

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/host/internal/paths"
	"rockpool/wit"
)

const folderFlags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_CLOEXEC

// identity tells files apart, whatever path leads to them.
type identity struct{ device, inode uint64 }

func identify(stat *unix.Stat_t) identity {
	return identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS
}

func (a identity) compare(b identity) int {
	return cmp.Or(cmp.Compare(a.device, b.device), cmp.Compare(a.inode, b.inode))
}

// rootInfoLife bounds how long it goes unnoticed that the owner has renamed a
// root, or linked Rockpool's own files into it.
const rootInfoLife = time.Second

// rootInfo is what is worth remembering while a root stays the same folder.
type rootInfo struct {
	identity identity
	seen     time.Time
	real     string
	// ownFiles are Rockpool's own files inside the root, as folded relative paths.
	ownFiles [][]string
}

// openRoot opens the granted folder, which the owner may have made a link.
func (g *Grant) openRoot(path string, create bool) (int, *rootInfo, error) {
	fd, err := unix.Open(path, folderFlags, 0)
	if errors.Is(err, unix.ENOENT) && !isASCII(path) {
		fd, err = unix.Open(paths.Real(path), folderFlags, 0)
	}
	if errors.Is(err, unix.ENOENT) && create {
		if _, err := g.inspect(path); err != nil {
			return -1, nil, err
		}
		fd, err = g.makeRoot(paths.Real(path))
	}
	if err != nil {
		return -1, nil, err
	}
	var stat unix.Stat_t
	err = unix.Fstat(fd, &stat)
	g.mu.Lock()
	defer g.mu.Unlock()
	if err == nil && (g.known == nil || g.known.identity != identify(&stat) || time.Since(g.known.seen) > rootInfoLife) {
		if g.known, err = g.inspect(path); err == nil {
			g.known.identity = identify(&stat)
		}
	}
	if err != nil {
		closeFD(fd)
		return -1, nil, err
	}
	return fd, g.known, nil
}

func (g *Grant) makeRoot(path string) (int, error) {
	fd, err := unix.Open(path, folderFlags, 0)
	if !errors.Is(err, unix.ENOENT) {
		return fd, err
	}
	parent, err := g.makeRoot(filepath.Dir(path))
	if err != nil {
		return -1, err
	}
	defer closeFD(parent)
	return g.makeFolder(parent, filepath.Base(path))
}

// makeFolder creates a folder, unless another writer just did, and opens it.
func (g *Grant) makeFolder(parent int, name string) (int, error) {
	_, mode, exact := g.modes()
	made := unix.Mkdirat(parent, name, mode)
	if made != nil && !errors.Is(made, unix.EEXIST) {
		return -1, made
	}
	fd, err := openFolder(parent, name)
	if err != nil {
		return -1, err
	}
	if made == nil && exact {
		_ = unix.Fchmod(fd, mode) // some drives have no modes
	}
	if err := g.sync(parent); err != nil {
		closeFD(fd)
		return -1, err
	}
	return fd, nil
}

func (g *Grant) inspect(path string) (*rootInfo, error) {
	info := &rootInfo{real: paths.Real(path), seen: time.Now()}
	root := foldPath(segmentsOf(info.real))
	for _, file := range g.ownFiles {
		own := foldPath(segmentsOf(paths.Real(file)))
		if hasPrefix(root, own) {
			return nil, wit.Denied.Errorf("the granted folder is among Rockpool's own files, which no module may reach; %s", g.howToChange())
		}
		if hasPrefix(own, root) {
			info.ownFiles = append(info.ownFiles, own[len(root):])
		}
	}
	return info, nil
}

func segmentsOf(absolute string) []string {
	return slices.DeleteFunc(strings.Split(absolute, "/"), func(s string) bool { return s == "" })
}

func openFolder(parent int, name string) (int, error) {
	return unix.Openat(parent, name, folderFlags|unix.O_NOFOLLOW, 0)
}

func closeFD(fd int) { _ = unix.Close(fd) }

// statOf describes an open file. If that fails, it has no kind.
func statOf(fd int) *unix.Stat_t {
	stat := new(unix.Stat_t)
	_ = unix.Fstat(fd, stat)
	return stat
}

// statAt describes what has a name, without following a link, or returns nil.
func statAt(dir int, name string) *unix.Stat_t {
	stat := new(unix.Stat_t)
	if unix.Fstatat(dir, name, stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return nil
	}
	return stat
}
