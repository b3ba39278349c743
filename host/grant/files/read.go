package files

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// Stat describes a path, or returns nil if nothing is there.
func (*Session) Stat(_ context.Context, g *Grant, target wit.Target) (*wit.Entry, error) {
	if err := g.allow(VerbList, VerbRead); err != nil {
		return nil, err
	}
	p, err := g.resolve(target.Path, resolveOptions{})
	if wit.NotFound.Is(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer p.close()
	if p.stat == nil {
		return nil, nil
	}
	return new(describe(p.path(), p.stat, time.Now())), nil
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
	p, err := g.resolve(span.Target.Path, resolveOptions{file: true})
	if err != nil {
		return err
	}
	defer p.close()
	file, err := p.open(unix.O_RDONLY)
	if err != nil {
		return explain(p.path(), err)
	}
	defer file.Close()
	length := max(0, min(span.Length, p.stat.Size-span.Offset))
	return explain(p.path(), use(describe(p.path(), p.stat, time.Now()), io.NewSectionReader(file, span.Offset, length)))
}

func describe(path string, stat *unix.Stat_t, now time.Time) wit.Entry {
	entry := wit.Entry{Path: path, IsFolder: is(stat, unix.S_IFDIR), Stamp: changeStamp(stat)}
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

// changeStamp includes the change time, which no program can set back.
func changeStamp(stat *unix.Stat_t) uint64 {
	return mix(mix(mix(mix(1, stat.Ino), uint64(stat.Size)), uint64(stat.Mtim.Nano())), uint64(stat.Ctim.Nano()))
}

// mix folds a value into a hash, which is never zero.
func mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return max(1, hash^hash>>29)
}

// ReadRanges returns several ranges of a file, joined. Each ends with the file at the latest.
func (*Session) ReadRanges(_ context.Context, g *Grant, request wit.RangesRequest) (wit.Chunk, error) {
	var total int64
	for _, r := range request.Ranges {
		if r.Offset < 0 || r.Length < 0 {
			return wit.Chunk{}, wit.Invalid.Errorf("a read's offset and length cannot be negative")
		}
		if r.Length > wit.MaxRead-total {
			return wit.Chunk{}, wit.TooLarge.Errorf("one read is limited to %d MiB", wit.MaxRead>>20)
		}
		total += r.Length
	}
	var chunk wit.Chunk
	err := g.withSpan(wit.Span{Target: request.Target, Length: math.MaxInt64}, func(entry wit.Entry, file *io.SectionReader) error {
		// A range may ask for far more than the file has, so only what is there is allocated.
		present := func(r wit.Range) int64 { return max(0, min(r.Length, file.Size()-r.Offset)) }
		var size int64
		for _, r := range request.Ranges {
			size += present(r)
		}
		chunk = wit.Chunk{Entry: entry, Bytes: make([]byte, size)}
		rest := chunk.Bytes
		for _, r := range request.Ranges {
			if length := present(r); length > 0 {
				if _, err := file.ReadAt(rest[:length], r.Offset); err != nil {
					return err
				}
				rest = rest[length:]
			}
		}
		return nil
	})
	return chunk, err
}
