package files

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"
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

func is(stat *unix.Stat_t, format uint32) bool {
	return stat != nil && uint32(stat.Mode)&unix.S_IFMT == format //nolint:unconvert // Mode is narrower on macOS
}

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

func openFolder(parent int, name string) (int, error) {
	return unix.Openat(parent, name, folderFlags|unix.O_NOFOLLOW, 0)
}

func closeFD(fd int) { _ = unix.Close(fd) }

// readFolder returns an open folder's names, in order.
func readFolder(dir int) ([]string, error) {
	fd, err := openFolder(dir, ".")
	if err != nil {
		return nil, err
	}
	folder := os.NewFile(uintptr(fd), "")
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	if errors.Is(err, unix.ENOENT) {
		return nil, nil // it has just been removed
	}
	slices.Sort(names)
	return names, err
}

// readOpened reads a file's first bytes, or all of it if it has become shorter.
func readOpened(file *os.File, size int64) ([]byte, error) {
	text := make([]byte, size)
	n, err := file.ReadAt(text, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return text[:n], err
}
