package files

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// draftName can be fixed because a writer holds its folder's lock. What a crash
// leaves behind is therefore one file at most, gone with the next write there.
const draftName = ".rockpool-tmp"

type replaceOptions struct {
	// keepOld saves the file being replaced, if the grant has a history.
	keepOld bool
	// exact fails if a program that takes no lock changes the file meanwhile.
	exact bool
	// like, if set, gives its mode to a file that does not exist yet.
	like *unix.Stat_t
}

// replace gives the path new content all at once, and updates its stat.
func (g *Grant) replace(p *resolvedPath, options replaceOptions, fill func(*os.File) error) (err error) {
	if p.stat != nil {
		options.like = p.stat
	}
	temp, err := g.createTemp(p.dir, options.like)
	if err != nil {
		return err
	}
	renamed := false
	defer func() {
		temp.Close()
		if !renamed {
			_ = unix.Unlinkat(p.dir, draftName, 0)
		}
	}()
	if err := fill(temp); err != nil {
		return err
	}
	fd := int(temp.Fd())
	commit := func() error {
		if options.exact && p.stat != nil && !p.unchanged() {
			return changed(p.path())
		}
		switch {
		case p.stat == nil:
			err = renameNew(p.dir, draftName, p.dir, p.name)
		case g.kind == KindCache && exchange(p.dir, draftName, p.name) == nil:
			// Ext4 flushes a file that is renamed over another, which a cache does not need.
			return nil
		default:
			err = unix.Renameat(p.dir, draftName, p.dir, p.name)
		}
		renamed = err == nil
		return err
	}
	if options.keepOld && p.stat != nil && g.history > 0 {
		_, err = g.retire(p, replacedSuffix, func() error { return g.sync(fd) }, commit)
	} else if err = g.sync(fd); err == nil {
		err = commit()
	}
	if err != nil {
		return err
	}
	p.stat = new(unix.Stat_t)
	return errors.Join(g.sync(p.dir), unix.Fstat(fd, p.stat))
}

func (g *Grant) createTemp(dir int, like *unix.Stat_t) (*os.File, error) {
	mode, _, exact := g.modes()
	if like != nil {
		mode, exact = uint32(like.Mode)&0o777, true //nolint:unconvert // Mode is narrower on macOS
	}
	const flags = unix.O_WRONLY | unix.O_CREAT | unix.O_EXCL | unix.O_CLOEXEC
	fd, err := unix.Openat(dir, draftName, flags, mode)
	if errors.Is(err, unix.EEXIST) && unix.Unlinkat(dir, draftName, 0) == nil {
		fd, err = unix.Openat(dir, draftName, flags, mode)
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
	return os.NewFile(uintptr(fd), draftName), nil
}

// unchanged leaves out the change time, which saving a version moves.
func (p *resolvedPath) unchanged() bool {
	var now unix.Stat_t
	return unix.Fstatat(p.dir, p.name, &now, unix.AT_SYMLINK_NOFOLLOW) == nil &&
		now.Ino == p.stat.Ino && now.Size == p.stat.Size && now.Mtim == p.stat.Mtim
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
