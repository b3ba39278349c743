package search

import (
	"strconv"
	"unsafe"
)

// A segment indexes some documents and never changes. It holds hashes and
// numbers but no text, and is searched straight from its bytes.
type segment struct {
	data []byte
	name string // once it has been saved or loaded

	ids     []uint64
	lengths []uint32 // in tokens
	// words lists, for each word, its documents and how often it is in each.
	words table
	// traits lists, for each stem and gram, the words that have it and their numbers of grams.
	traits table

	totalLength uint64
}

// A shape is a segment's header: the lengths of its arrays.
type shape struct{ documents, words, postings, traits, traitEntries uint32 }

const (
	headerSize    = 24
	segmentSuffix = ".segment"
)

func (h shape) size() uint64 {
	tableSize := func(keys, entries uint32) uint64 {
		return 12*uint64(keys) + 4*(uint64(slotCount(int(keys)))+1+uint64(entries))
	}
	return headerSize + 12*uint64(h.documents) + tableSize(h.words, h.postings) + tableSize(h.traits, h.traitEntries)
}

// newSegment makes a segment of zeros, to be filled and then sealed.
func newSegment(h shape) *segment {
	data := make([]byte, h.size())
	copy(view[uint32](data), []uint32{h.documents, h.words, h.postings, h.traits, h.traitEntries})
	return layOut(h, data)
}

func layOut(h shape, data []byte) *segment {
	s, rest := &segment{data: data}, data[headerSize:]
	s.ids = take[uint64](&rest, int(h.documents))
	s.words.keys = take[uint64](&rest, int(h.words))
	s.traits.keys = take[uint64](&rest, int(h.traits))
	s.lengths = take[uint32](&rest, int(h.documents))
	for _, t := range []*table{&s.words, &s.traits} {
		t.slots = take[uint32](&rest, slotCount(len(t.keys)))
		t.starts = take[uint32](&rest, len(t.keys)+1)
	}
	s.words.entries = take[entry](&rest, int(h.postings))
	s.traits.entries = take[entry](&rest, int(h.traitEntries))
	return s
}

func take[T ~uint32 | ~uint64](rest *[]byte, n int) []T {
	numbers := view[T](*rest)[:n:n]
	*rest = (*rest)[n*int(unsafe.Sizeof(T(0))):]
	return numbers
}

func (s *segment) size() int { return len(s.ids) + len(s.words.entries) + len(s.traits.entries) }

func (s *segment) seal() *segment {
	for _, length := range s.lengths {
		s.totalLength += uint64(length)
	}
	return s
}

// segmentName is a checksum, so a name vouches for the bytes.
func segmentName(data []byte) string { return strconv.FormatUint(checksum(data), 16) + segmentSuffix }

func openSegment(data []byte) (*segment, error) {
	if len(data) < headerSize {
		return nil, ErrNoIndex
	}
	n := view[uint32](data)
	h := shape{n[0], n[1], n[2], n[3], n[4]}
	if h.size() != uint64(len(data)) {
		return nil, ErrNoIndex
	}
	s := layOut(h, data)
	if !s.words.sound(len(s.ids), 1) || !s.traits.sound(len(s.words.keys), 0) {
		return nil, ErrNoIndex
	}
	return s.seal(), nil
}
