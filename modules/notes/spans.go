package main

import (
	"strings"

	"rockpool/modules/notes/lines"
	"rockpool/wit"
)

// sectionSpan says where a section is in its file, so that a hit is quoted without reading the rest.
type sectionSpan struct {
	Line          int64
	Text, Heading wit.Range
}

func (s section) span() sectionSpan {
	return sectionSpan{int64(s.line), wit.Range{Offset: int64(s.offset), Length: int64(len(s.text))}, wit.Range{Offset: int64(s.headingAt), Length: int64(len(s.heading))}}
}

// section reads one section back. It fails if the file has just changed.
func (n *indexedNote) section(number int) (s section, ok bool) {
	span := n.Sections[number]
	chunk, err := notes.ReadRanges(n.Path, []wit.Range{span.Text, span.Heading})
	if err != nil || n.Stamp != 0 && n.Stamp != chunk.Entry.Stamp || int64(len(chunk.Bytes)) != span.Text.Length+span.Heading.Length {
		return s, false
	}
	text, heading := string(chunk.Bytes[:span.Text.Length]), string(chunk.Bytes[span.Text.Length:])
	if n.CROnly {
		text = lines.WithLF(text)
	}
	return section{line: int(span.Line), text: text, heading: strings.Join(strings.Fields(heading), " ")}, true
}
