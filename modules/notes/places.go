package main

import (
	"encoding/binary"

	"rockpool/wit"
)

// places say where each of a note's sections is, so that a hit is quoted
// without reading the rest of its file. Like the index, they hold no text.
type places = []byte

const placeSize = 16

func appendPlace(to places, s section) places {
	for _, n := range [...]int{s.offset, s.line, s.headingAt, len(s.text)<<16 | len(s.heading)} {
		to = binary.LittleEndian.AppendUint32(to, uint32(n))
	}
	return to
}

// section reads one section back. It fails if the file has just changed.
func (n *note) section(number int) (s section, ok bool) {
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint32(n.Places[number*placeSize+4*i:])) }
	text, heading := wit.Range{Offset: field(0), Length: field(3) >> 16}, wit.Range{Offset: field(2), Length: field(3) & 0xffff}
	chunk, err := notes.ReadRanges(n.Path, []wit.Range{text, heading})
	if err != nil || n.Stamp != 0 && n.Stamp != chunk.Entry.Stamp || int64(len(chunk.Bytes)) != text.Length+heading.Length {
		return s, false
	}
	both := asString(chunk.Bytes)
	return section{line: int(field(1)), text: both[:text.Length], heading: both[text.Length:]}, true
}
