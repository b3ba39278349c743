package main

import (
	"iter"
	"strings"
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
		at := len(note) - len(strings.TrimPrefix(note, "\ufeff"))
		current := section{offset: at, line: 1}
		cut := func(end, line int) bool {
			current.text = note[current.offset:end]
			more := strings.TrimSpace(current.text) == "" || yield(current)
			current.offset, current.line = end, line
			return more
		}
		var markdown markdown
		for line := 1; at < len(note); line++ {
			raw := firstLine(note[at:])
			text := strings.TrimRight(raw, " \t\r\n")
			heading := markdown.heading(text, line, note[at+len(raw):])
			size := at - current.offset
			if (heading != "" || text == "" && size > softSection || size+len(raw) > maxSection) && !cut(at, line) {
				return
			}
			if title, ok := strings.CutPrefix(text, "title:"); ok && markdown.inFrontmatter {
				heading = strings.Trim(title, ` "'`)
			}
			if heading != "" {
				current.heading, current.headingAt = clip(heading, maxHeading), at+strings.Index(raw, heading)
			}
			if current.title == "" {
				current.title = current.heading
			}
			for at += len(raw); at-current.offset > maxSection; {
				if !cut(current.offset+len(clip(note[current.offset:], maxSection)), line) {
					return
				}
			}
		}
		cut(at, 0)
	}
}

// markdown follows a note line by line, far enough to tell a heading from a comment in code.
type markdown struct {
	inFrontmatter bool
	fence         string
	inParagraph   bool
}

func (m *markdown) heading(text string, line int, rest string) string {
	bare := strings.TrimLeft(text, " \t")
	startsParagraph := !m.inParagraph
	m.inParagraph = false
	switch {
	case m.inFrontmatter || line == 1 && text == "---":
		m.inFrontmatter = line == 1 || text != "---"
	case bare == "":
	case m.fence != "":
		if strings.HasPrefix(bare, m.fence) && strings.Trim(bare, m.fence[:1]) == "" {
			m.fence = ""
		}
	case strings.HasPrefix(bare, "~~~") || strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`"):
		m.fence = bare[:len(bare)-len(strings.TrimLeft(bare, bare[:1]))]
	case bare[0] == '#' && len(text)-len(bare) < 4:
		if words := strings.TrimLeft(bare, "#"); len(bare)-len(words) <= 6 && words != "" && (words[0] == ' ' || words[0] == '\t') {
			if open := strings.TrimRight(words, "#"); strings.HasSuffix(open, " ") {
				words = open
			}
			return strings.TrimSpace(words)
		}
	case startsParagraph && len(bare) <= maxHeading && bare[0] != '-' && isUnderline(rest):
		return bare
	default:
		m.inParagraph = true
	}
	return ""
}

func isUnderline(rest string) bool {
	if !strings.HasPrefix(rest, "===") && !strings.HasPrefix(rest, "---") {
		return false
	}
	return strings.Trim(strings.TrimSpace(firstLine(rest)), rest[:1]) == ""
}

func firstLine(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}
