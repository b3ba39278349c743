package main

import (
	"iter"
	"strings"

	"rockpool/modules/notes/frontmatter"
	"rockpool/modules/notes/lines"
	"rockpool/modules/notes/markdown"
)

// A section ends at a heading; a long one ends at a blank line past softSection, and in any case at maxSection.
const (
	softSection = 2000
	maxSection  = 4000
	maxHeading  = 200
)

// section is the unit that search ranks.
type section struct {
	// offset is its first byte, and line that byte's line.
	offset, line int
	text         string
	// heading is the nearest one above; title is the note's own, from its frontmatter or first heading.
	heading, title string
	headingAt      int
}

// sections splits a note.
func sections(note string) iter.Seq[section] {
	return func(yield func(section) bool) {
		view := lines.WithLF(note)
		at := len(note) - len(strings.TrimPrefix(note, "\ufeff"))
		current := section{offset: at, line: 1}
		cut := func(end, line int) bool {
			current.text = view[current.offset:end]
			more := strings.TrimSpace(current.text) == "" || yield(current)
			current.offset, current.line = end, line
			return more
		}
		headings, body := markdown.Headings(view), frontmatter.Find(view).Body
		for line := 1; at < len(view); line++ {
			raw := view[at:lines.End(view, at)]
			startsHeading, size := len(headings) > 0 && headings[0].Line == line, at-current.offset
			if (startsHeading || size > softSection && strings.TrimSpace(raw) == "" || size+len(raw) > maxSection) && !cut(at, line) {
				return
			}
			if startsHeading {
				current.heading, current.headingAt, headings = clip(headings[0].Text, maxHeading), headings[0].TextAt, headings[1:]
			} else if title, ok := strings.CutPrefix(raw, "title:"); ok && at < body {
				title = strings.Trim(title, " \t\r\n\"'")
				current.heading, current.headingAt = clip(title, maxHeading), at+strings.LastIndex(raw, title)
			}
			if current.title == "" {
				current.title = current.heading
			}
			for at += len(raw); at-current.offset > maxSection; {
				if !cut(current.offset+len(clip(view[current.offset:], maxSection)), line) {
					return
				}
			}
		}
		cut(at, 0)
	}
}
