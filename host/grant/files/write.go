package files

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

const (
	maxCacheFiles = 4096
	smallestPage  = 4096
)

// Write creates, replaces or appends to a file, and returns once that is on disk.
func (c *Session) Write(ctx context.Context, g *Grant, request wit.WriteRequest) (wit.Entry, error) {
	size, err := g.checkRequest(request)
	if err != nil {
		return wit.Entry{}, err
	}
	p, err := c.resolveLocked(ctx, g, request.Place.Target.Path, resolveOptions{file: true, create: true, parents: request.Place.Parents})
	if err != nil {
		return wit.Entry{}, err
	}
	defer p.close()
	if err := g.write(p, request, size); err != nil {
		return wit.Entry{}, explain(p.path(), err)
	}
	return describe(p.path(), p.stat, time.Now()), nil
}

// checkRequest returns how many bytes a request writes.
func (g *Grant) checkRequest(request wit.WriteRequest) (size int64, err error) {
	if request.Mode != wit.Create && request.Mode != wit.Replace && request.Mode != wit.Append {
		return 0, wit.Invalid.Errorf("unknown write mode")
	}
	if err := g.allow(Verb(request.Mode)); err != nil {
		return 0, err
	}
	for _, piece := range request.Pieces {
		if piece.Offset < 0 || piece.Length < 0 || piece.Length > 0 && request.Mode != wit.Replace {
			return 0, wit.Invalid.Errorf("only a replacement can reuse a range of the file, and none is negative")
		}
		size += min(piece.Length, g.maxBytes+1) + int64(len(piece.Bytes))
	}
	return size, g.checkSize(size)
}

func (g *Grant) checkSize(size int64) error {
	if size > g.maxBytes {
		return wit.TooLarge.Errorf("the file would be over the limit of %d MiB; nothing was written", g.maxBytes>>20)
	}
	return nil
}

func (g *Grant) write(p *resolvedPath, request wit.WriteRequest, size int64) error {
	if request.Expect != 0 && (p.stat == nil || changeStamp(p.stat) != request.Expect) {
		return changed(p.path())
	}
	if p.stat != nil && request.Mode == wit.Create {
		return exists(p.path())
	}
	if p.stat != nil && request.Mode == wit.Append {
		size += p.stat.Size
	}
	if err := g.checkWrite(p, size); err != nil {
		return err
	}
	pieces := request.Pieces
	if p.stat != nil && request.Mode == wit.Append {
		// The kernel finishes a write within one page even when the process is killed. A longer
		// one can tear, so it goes through a copy, except in a store or cache: they
		// may be huge, and their readers expect a torn end.
		onePage := len(pieces) == 1 && p.stat.Size/smallestPage == (size-1)/smallestPage
		// A note's other name may be outside the root, or a saved version that a crash left linked.
		if g.kind == KindFile || g.kind == KindCache || onePage && p.stat.Nlink == 1 {
			return g.appendInPlace(p, pieces)
		}
		pieces = append([]wit.Piece{{Length: p.stat.Size}}, pieces...)
	}
	var old *os.File
	if slices.ContainsFunc(pieces, func(piece wit.Piece) bool { return piece.Length > 0 }) {
		var err error
		if old, err = new(*p).open(unix.O_RDONLY); err != nil {
			return err
		}
		// The last close frees the replaced file, which the caller need not wait for.
		defer func() { go old.Close() }()
	}
	return g.replace(p, replaceOptions{keepOld: request.Mode == wit.Replace, exact: request.Expect != 0 || request.Mode == wit.Append},
		func(file *os.File) error { return writePieces(file, old, pieces) })
}

// checkWrite refuses to leave a file of this size at the path.
func (g *Grant) checkWrite(p *resolvedPath, size int64) error {
	if p.stat == nil {
		if err := g.allow(VerbCreate); err != nil {
			return err
		}
		if err := checkNewName(p.name); err != nil {
			return err
		}
	} else if p.stat.Mode&0o222 == 0 {
		return wit.Failed.Errorf("%q is read-only; make it writable first", p.path())
	}
	if g.kind == KindCache {
		return g.checkQuota(p, size)
	}
	return g.checkSize(size)
}

func (g *Grant) checkQuota(p *resolvedPath, size int64) error {
	names, err := readFolder(p.dir)
	for _, name := range names {
		if stat := statAt(p.dir, name); name != p.name && name != draftName && stat != nil {
			size += stat.Size
		}
	}
	if size > g.maxBytes || p.stat == nil && len(names) >= maxCacheFiles {
		return wit.TooLarge.Errorf("the cache would be over its quota of %d MiB or %d files", g.maxBytes>>20, maxCacheFiles)
	}
	return err
}

func (g *Grant) appendInPlace(p *resolvedPath, pieces []wit.Piece) error {
	file, err := p.open(unix.O_WRONLY | unix.O_APPEND)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = writePieces(file, nil, pieces); err == nil {
		err = g.sync(int(file.Fd()))
	}
	if err != nil {
		_ = file.Truncate(p.stat.Size) // a full disk must not leave half a line
		return err
	}
	return unix.Fstat(int(file.Fd()), p.stat)
}

func writePieces(file, old *os.File, pieces []wit.Piece) (err error) {
	for _, piece := range pieces {
		if piece.Length > 0 {
			if _, err = old.Seek(piece.Offset, io.SeekStart); err == nil {
				_, err = io.CopyN(file, old, piece.Length)
			}
		}
		if err == nil && len(piece.Bytes) > 0 {
			_, err = file.Write(piece.Bytes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
