package files

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// draftName can be fixed because a writer holds its folder's lock. What a crash
// leaves behind is therefore one file at most, gone with the next write there.
const draftName = ".rockpool-tmp"

// replace gives a path new content all at once, and updates its stat. A file that exists keeps its
// attributes. A new one gets as many of the given ones as it can.
func (g *Grant) replace(p *resolvedPath, like *attributes, fill func(draft *os.File) error) (err error) {
	var old *os.File
	if p.stat != nil && g.kind != KindCache && g != historyFiles { // no other program uses those
		if old, err = new(*p).open(unix.O_RDONLY); err != nil {
			return err
		}
		defer old.Close()
		if like, err = readAttributes(old); err != nil {
			return err
		}
	}
	defer g.names.adding(p.dir, p.name)()
	draft, err := g.createDraft(p.dir, like != nil)
	if err != nil {
		return err
	}
	defer draft.Close()
	defer func() { _ = unix.Unlinkat(p.dir, draftName, 0) }()
	if err := fill(draft); err != nil {
		return err
	}
	fd := int(draft.Fd())
	if like != nil {
		if err := like.apply(fd); err != nil && old != nil {
			return wit.Failed.Errorf("%q was not changed, because it would lose its %s", p.path(), err)
		}
	}
	if err := g.sync(fd); err != nil {
		return err
	}
	var oldEnd []byte
	if old != nil {
		oldEnd = bytesBefore(old, p.stat.Size)
	}
	switch {
	case p.stat == nil:
		err = renameNew(p.dir, draftName, p.dir, p.name)
	case old == nil && exchange(p.dir, draftName, p.name) == nil:
		// Ext4 flushes a file that is renamed over another, which is done already or not needed: 0.73 ms against 0.05 ms.
	case old != nil && !awaitWriters(old):
		return wit.Changed.Errorf("another program has %q open for writing and would lose what it adds, so nothing was written; "+
			"append instead, or try again when that program has finished", p.path())
	case old != nil && !sameContent(p.stat, statAt(p.dir, p.name)):
		return changed(p.path())
	default:
		err = unix.Renameat(p.dir, draftName, p.dir, p.name)
	}
	if err != nil {
		return err
	}
	before := p.stat
	p.stat, err = statOf(fd), g.sync(p.dir)
	// An appender may have opened the old file just as it was replaced. What it added belongs in the new one.
	if old != nil && awaitWriters(old) && statOf(int(old.Fd())).Size > before.Size && bytes.Equal(oldEnd, bytesBefore(old, before.Size)) {
		late, _ := io.ReadAll(io.NewSectionReader(old, before.Size, g.maxBytes))
		_ = g.appendInPlace(p, []wit.Piece{{Bytes: late}}) // the change itself is made
	}
	return err
}

// bytesBefore reads enough before an offset to tell an append from a new text.
func bytesBefore(file *os.File, offset int64) []byte {
	const enough = 4096
	text, _ := io.ReadAll(io.NewSectionReader(file, max(offset-enough, 0), min(offset, enough)))
	return text
}

// createDraft makes a file that has a new file's mode, or is private until it gets another's.
func (g *Grant) createDraft(dir int, private bool) (*os.File, error) {
	mode, _, exact := g.modes()
	if private {
		mode = 0o600
	}
	const flags = unix.O_WRONLY | unix.O_CREAT | unix.O_EXCL | unix.O_CLOEXEC
	fd, err := unix.Openat(dir, draftName, flags, mode)
	if errors.Is(err, unix.EEXIST) && unix.Unlinkat(dir, draftName, 0) == nil {
		fd, err = unix.Openat(dir, draftName, flags, mode)
	}
	if err != nil {
		return nil, err
	}
	if exact {
		_ = unix.Fchmod(fd, mode) // some drives have no modes
	}
	return os.NewFile(uintptr(fd), draftName), nil
}

func (g *Grant) copyFile(from, to *resolvedPath) error {
	source, err := new(*from).open(unix.O_RDONLY)
	if err != nil {
		return err
	}
	defer source.Close()
	return g.copyOpened(source, to)
}

func (g *Grant) copyOpened(source *os.File, to *resolvedPath) error {
	like, err := readAttributes(source)
	if err != nil {
		return err
	}
	return g.replace(to, like, func(draft *os.File) error {
		_, err := io.Copy(draft, io.NewSectionReader(source, 0, math.MaxInt64))
		return err
	})
}

// awaitWriters gives other programs a moment to close a file, and reports whether they did.
func awaitWriters(file *os.File) bool {
	for wait := time.Millisecond; hasWriter(int(file.Fd())); wait *= 2 {
		if wait > 200*time.Millisecond {
			return false
		}
		time.Sleep(wait)
	}
	return true
}

// sameContent leaves out the change time, which a new link or mode moves.
func sameContent(a, b *unix.Stat_t) bool {
	return b != nil && a.Ino == b.Ino && a.Size == b.Size && a.Mtim == b.Mtim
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
	if !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOTSUP) && !errors.Is(err, unix.ENOSYS) {
		return err
	}
	// Network drives and some sandboxes lack the flag. There the folder's lock has to do.
	if statAt(toDir, to) != nil {
		return unix.EEXIST
	}
	return unix.Renameat(fromDir, from, toDir, to)
}
