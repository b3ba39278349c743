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
		bytes, filled := make([]byte, total), int64(0)
		for _, r := range request.Ranges {
			if length := min(r.Length, file.Size()-r.Offset); length > 0 {
				if _, err := file.ReadAt(bytes[filled:filled+length], r.Offset); err != nil {
					return err
				}
				filled += length
			}
		}
		chunk = wit.Chunk{Entry: entry, Bytes: bytes[:filled]}
		return nil
	})
	return chunk, err
}
