package files

import (
	"context"
	"io"
	"math"

	"rockpool/wit"
)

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
