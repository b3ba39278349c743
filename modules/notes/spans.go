package main

import (
	"path"
	"strings"

	"rockpool/modules/notes/lines"
	"rockpool/wit"
)

// sectionSpan says where a section is in its part of a file, so that a hit is quoted without reading the rest.
type sectionSpan struct {
	Line          int64
	Text, Heading wit.Range
}

func (s section) span() sectionSpan {
	return sectionSpan{int64(s.line), wit.Range{Offset: int64(s.offset), Length: int64(len(s.text))}, wit.Range{Offset: int64(s.headingAt), Length: int64(len(s.heading))}}
}

// section reads one section back. It fails if the file has just changed.
func (p placedPart) section(number int) (s section, ok bool) {
	n, span := p.note, p.Sections[number]
	span.Line, span.Text.Offset, span.Heading.Offset = span.Line+p.linesBefore, span.Text.Offset+p.offset, span.Heading.Offset+p.offset
	chunk, err := notes.ReadRanges(n.Path, []wit.Range{span.Text, span.Heading})
	if err != nil || n.Stamp != 0 && n.Stamp != chunk.Entry.Stamp || int64(len(chunk.Bytes)) != span.Text.Length+span.Heading.Length {
		return s, false
	}
	return n.readable(span, string(chunk.Bytes[:span.Text.Length]), string(chunk.Bytes[span.Text.Length:])), true
}

// readable makes a section of the bytes that its span points to, as it is searched and quoted.
func (n *indexedNote) readable(span sectionSpan, text, heading string) section {
	if n.CROnly {
		text = lines.WithLF(text)
	}
	if isTeX(n.Path) {
		text = plainTeX(text)
	}
	return section{line: int(span.Line), text: text, heading: strings.Join(strings.Fields(heading), " ")}
}

// name is the file's, without its folder and extension.
func (n *indexedNote) name() string { return strings.TrimSuffix(path.Base(n.Path), path.Ext(n.Path)) }

// searchText is a section with what it is about.
func (n *indexedNote) searchText(s section) string {
	return n.name() + "\n\n" + s.heading + "\n\n" + s.text
}
