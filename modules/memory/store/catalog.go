package store

import (
	"slices"
	"sort"
	"strings"
	"unsafe"

	"rockpool/modules/memory/item"
	"rockpool/modules/sdk"
)

// A catalog describes the start of the file, normally all of it. Like the
// index, it holds numbers and hashes but no text.
type catalog struct {
	extent
	lines  []line
	labels []label
}

type extent struct {
	// stamp is the file's, if the catalog covers all of it and no change can hide
	// behind that stamp. Otherwise it is zero and the checksum decides.
	stamp    uint64
	size     int64
	checksum uint64 // CRC-32C of the first size bytes
}

// A line is one line of the file, whether it holds an item or not.
type line struct {
	serial      uint64 // ascending; the item's id in the index
	id, shortID uint64 // hashes
	offset      int64
	expiry      int64
	length      int32
	embeddingAt int32
	flags       uint64
}

const (
	isItem = 1 << iota
	isDamaged
	hasRawSecrets
	isNotUTF8
)

// A label is a tag or the project of the item on a line.
type label struct{ serial, hash uint64 }

func (c *catalog) matches(entry *sdk.Entry) bool {
	return entry != nil && c.stamp != 0 && entry.Stamp == c.stamp
}

// add appends the line that starts where the last one ends.
func (c *catalog) add(text string, record *item.Record) line {
	added := line{offset: c.size, length: int32(len(text)), embeddingAt: int32(record.EmbeddingAt)}
	if len(c.lines) > 0 {
		added.serial = c.lines[len(c.lines)-1].serial + 1
	}
	if record.RawSecrets {
		added.flags |= hasRawSecrets
	}
	if record.NotUTF8 {
		added.flags |= isNotUTF8
	}
	if record.IsItem {
		added.flags |= isItem
		added.id, added.shortID, added.expiry = item.Hash(record.ID), shortHash(record.ID), record.Expiry()
		for _, hash := range (Filter{record.Tags, record.Project}).hashes() {
			c.labels = append(c.labels, label{added.serial, hash})
		}
	} else if strings.Trim(text, " \t\r\n\uFEFF") != "" {
		added.flags |= isDamaged
	}
	c.lines = append(c.lines, added)
	c.size += int64(len(text))
	return added
}

func shortHash(id string) uint64 { return item.Hash(strings.ToLower(item.Short(id))) }

func (c *catalog) line(serial uint64) *line { return &c.lines[c.position(serial)] }

func (c *catalog) position(serial uint64) int {
	// A line is before its serial by no more than the number of lines ever dropped.
	last := len(c.lines) - 1
	first := max(0, int(serial)-(int(c.lines[last].serial)-last))
	return first + sort.Search(min(int(serial), last)-first, func(i int) bool { return c.lines[first+i].serial >= serial })
}

func (c *catalog) count(flag uint64) (n int) {
	for i := range c.lines {
		if c.lines[i].flags&flag != 0 {
			n++
		}
	}
	return n
}

func (c *catalog) where(chosen func(*line) bool) (lines []line) {
	for i := range c.lines {
		if chosen(&c.lines[i]) {
			lines = append(lines, c.lines[i])
		}
	}
	return lines
}

// catalogFormat changes whenever the structs above do, or what goes into them.
const catalogFormat = 1

type catalogHeader struct {
	format, lines, labels uint64
	extent
}

func (c *catalog) encode() []byte {
	header := catalogHeader{catalogFormat, uint64(len(c.lines)), uint64(len(c.labels)), c.extent}
	return slices.Concat(bytesOf([]catalogHeader{header}), bytesOf(c.lines), bytesOf(c.labels))
}

// decodeCatalog gives false for bytes that encode did not write.
func decodeCatalog(data []byte) (c catalog, ok bool) {
	header := make([]catalogHeader, 1)
	if len(data) < len(bytesOf(header)) {
		return c, false
	}
	data = data[copy(bytesOf(header), data):]
	h, size := header[0], uint64(len(data))
	if h.format != catalogFormat || max(h.lines, h.labels) > size ||
		h.lines*uint64(unsafe.Sizeof(line{}))+h.labels*uint64(unsafe.Sizeof(label{})) != size {
		return c, false
	}
	c = catalog{h.extent, make([]line, h.lines), make([]label, h.labels)}
	copy(bytesOf(c.labels), data[copy(bytesOf(c.lines), data):])
	return c, true
}

// bytesOf shows structs of plain numbers as their bytes, so that a restart
// copies a catalog and does not parse it.
func bytesOf[T catalogHeader | line | label | headcount | uint64](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one))) //nolint:gosec // no pointers inside
}

// asText shows bytes that will never change as a string, without a copy.
func asText(data []byte) string {
	return unsafe.String(unsafe.SliceData(data), len(data)) //nolint:gosec // each read brings bytes of its own
}
