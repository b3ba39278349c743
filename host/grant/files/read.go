package files

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// Stat describes a path, or returns nil if nothing is there.
func (*Session) Stat(_ context.Context, g *Grant, target wit.Target) (*wit.Entry, error) {
	if err := g.allow(VerbList, VerbRead); err != nil {
		return nil, err
	}
	s, err := g.resolve(target.Path, reach{})
	if wit.NotFound.Is(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer s.close()
	if s.stat == nil {
		return nil, nil
	}
	return new(describe(s.path(), s.stat, time.Now())), nil
}

// Read returns a range of a file.
func (c *Session) Read(ctx context.Context, g *Grant, span wit.Span) (wit.Chunk, error) {
	return c.ReadRanges(ctx, g, wit.RangesRequest{Target: span.Target, Ranges: []wit.Range{{Offset: span.Offset, Length: span.Length}}})
}

// Checksum returns the CRC-32C of a range of a file.
func (*Session) Checksum(ctx context.Context, g *Grant, span wit.Span) (uint64, error) {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	err := g.withSpan(span, func(_ wit.Entry, section *io.SectionReader) (err error) {
		for err == nil && ctx.Err() == nil {
			_, err = io.CopyN(sum, section, wit.MaxRead)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
	return uint64(sum.Sum32()), err
}

func (g *Grant) withSpan(span wit.Span, use func(wit.Entry, *io.SectionReader) error) error {
	if err := g.allow(VerbRead); err != nil {
		return err
	}
	if span.Offset < 0 || span.Length < 0 {
		return wit.Invalid.Errorf("a read's offset and length cannot be negative")
	}
	s, err := g.resolve(span.Target.Path, reach{file: true})
	if err != nil {
		return err
	}
	defer s.close()
	file, err := s.open(unix.O_RDONLY)
	if err != nil {
		return explain(s.path(), err)
	}
	defer file.Close()
	length := max(0, min(span.Length, s.stat.Size-span.Offset))
	return explain(s.path(), use(describe(s.path(), s.stat, time.Now()), io.NewSectionReader(file, span.Offset, length)))
}

// open opens the spot's file and updates its stat. Whatever was seen before, a
// link or a FIFO may have the name by now.
func (s *spot) open(flags int) (*os.File, error) {
	fd, err := unix.Openat(s.dir, s.name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	s.stat = new(unix.Stat_t)
	if unix.Fstat(fd, s.stat) != nil || !is(s.stat, unix.S_IFREG) {
		closeFD(fd)
		return nil, notRegular(s.path())
	}
	return os.NewFile(uintptr(fd), s.name), nil
}

func describe(path string, stat *unix.Stat_t, now time.Time) wit.Entry {
	entry := wit.Entry{Path: path, IsFolder: is(stat, unix.S_IFDIR), Stamp: stamp(stat)}
	entry.ModifiedMs = time.Unix(stat.Mtim.Unix()).UnixMilli()
	if !entry.IsFolder {
		entry.Size = stat.Size
	}
	// File times move in steps: a kernel tick, or up to two seconds on old file systems.
	step := 20 * time.Millisecond
	if stat.Ctim.Nsec == 0 {
		step = 2 * time.Second
	}
	entry.Settled = now.Sub(time.Unix(stat.Ctim.Unix())).Abs() > step
	return entry
}

// stamp includes the change time, which no program can set back.
func stamp(stat *unix.Stat_t) uint64 {
	return mix(mix(mix(mix(1, stat.Ino), uint64(stat.Size)), uint64(stat.Mtim.Nano())), uint64(stat.Ctim.Nano()))
}

// mix folds a value into a hash, which is never zero.
func mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return max(1, hash^hash>>29)
}
