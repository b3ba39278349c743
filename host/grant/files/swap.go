package files

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// tempName can be fixed because a writer holds its folder's lock. What a crash
// leaves behind is therefore one file at most, gone with the next write there.
const tempName = ".rockpool-tmp"

type swapOptions struct {
	// keepOld saves the file being replaced, if the grant has a history.
	keepOld bool
	// exact fails if a program that takes no lock changes the file meanwhile.
	exact bool
	// like, if set, gives its mode to a file that does not exist yet.
	like *unix.Stat_t
}

// swap gives the spot new content all at once, and updates its stat.
func (g *Grant) swap(s *spot, options swapOptions, fill func(*os.File) error) (err error) {
	if s.stat != nil {
		options.like = s.stat
	}
	temp, err := g.createTemp(s.dir, options.like)
	if err != nil {
		return err
	}
	renamed := false
	defer func() {
		temp.Close()
		if !renamed {
			_ = unix.Unlinkat(s.dir, tempName, 0)
		}
	}()
	if err := fill(temp); err != nil {
		return err
	}
	fd := int(temp.Fd())
	commit := func() error {
		if options.exact && s.stat != nil && !s.unchanged() {
			return changed(s.path())
		}
		switch {
		case s.stat == nil:
			err = renameNew(s.dir, tempName, s.dir, s.name)
		case g.kind == KindCache && exchange(s.dir, tempName, s.name) == nil:
			// Ext4 flushes a file that is renamed over another, which a cache does not need.
			return nil
		default:
			err = unix.Renameat(s.dir, tempName, s.dir, s.name)
		}
		renamed = err == nil
		return err
	}
	if options.keepOld && s.stat != nil && g.history > 0 {
		_, err = g.retire(s, replacedSuffix, func() error { return g.sync(fd) }, commit)
	} else if err = g.sync(fd); err == nil {
		err = commit()
	}
	if err != nil {
		return err
	}
	s.stat = new(unix.Stat_t)
	return errors.Join(g.sync(s.dir), unix.Fstat(fd, s.stat))
}

func (g *Grant) createTemp(dir int, like *unix.Stat_t) (*os.File, error) {
	mode, _, exact := g.modes()
	if like != nil {
		mode, exact = uint32(like.Mode)&0o777, true //nolint:unconvert // Mode is narrower on macOS
	}
	const flags = unix.O_WRONLY | unix.O_CREAT | unix.O_EXCL | unix.O_CLOEXEC
	fd, err := unix.Openat(dir, tempName, flags, mode)
	if errors.Is(err, unix.EEXIST) && unix.Unlinkat(dir, tempName, 0) == nil {
		fd, err = unix.Openat(dir, tempName, flags, mode)
	}
	if err != nil {
		return nil, err
	}
	// Some drives have no modes or owners, and only root may give a file away.
	if like != nil {
		_ = unix.Fchown(fd, int(like.Uid), int(like.Gid))
	}
	if exact {
		_ = unix.Fchmod(fd, mode)
	}
	return os.NewFile(uintptr(fd), tempName), nil
}

// unchanged leaves out the change time, which saving a version moves.
func (s *spot) unchanged() bool {
	var now unix.Stat_t
	return unix.Fstatat(s.dir, s.name, &now, unix.AT_SYMLINK_NOFOLLOW) == nil &&
		now.Ino == s.stat.Ino && now.Size == s.stat.Size && now.Mtim == s.stat.Mtim
}

// sync skips a cache, whose content can be rebuilt.
func (g *Grant) sync(fd int) error {
	if g.kind == KindCache {
		return nil
	}
	if err := flush(fd); !errors.Is(err, unix.EINVAL) { // some file systems cannot sync a folder
		return err
	}
	return nil
}

// renameNew never replaces a file.
func renameNew(fromDir int, from string, toDir int, to string) error {
	err := renameExclusive(fromDir, from, toDir, to)
	if !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOTSUP) {
		return err
	}
	// Network drives lack the flag. There the folder's lock has to do.
	if unix.Fstatat(toDir, to, new(unix.Stat_t), unix.AT_SYMLINK_NOFOLLOW) == nil {
		return unix.EEXIST
	}
	return unix.Renameat(fromDir, from, toDir, to)
}
