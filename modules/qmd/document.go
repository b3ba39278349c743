package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sizes in bytes.
const (
	// bulkPage is for calls that ask for several whole documents, or for a number of lines.
	bulkPage = 256 << 10
	// A larger document than wholeDocument is read from qmd a part at a time.
	wholeDocument = 1 << 20
)

// document is what qmd has for a name: lines, or word that it was skipped as too large, or a problem.
type document struct {
	file, context string
	lines         []string
	// before counts the lines that come before these.
	before  int
	skipped bool
	problem string
}

// excerpt is some whole lines of a document.
type excerpt struct {
	text  string
	lines int
	// next is the first line left out, or 0 at the end.
	next int
}

// excerpt takes count lines, or with count 0 all, from a line on. It stops early
// at room bytes, but never inside a line or before the first.
func (d document) excerpt(from, count, room int, numbered bool) excerpt {
	lines := d.lines[min(from-1-d.before, len(d.lines)):]
	total := len(lines)
	if total > 0 && lines[total-1] == "" {
		total-- // What follows the last line break is no line.
	}
	var e excerpt
	var text strings.Builder
	for ; e.lines < total && (count == 0 || e.lines < count); e.lines++ {
		line := lines[e.lines]
		if numbered {
			line = strconv.Itoa(from+e.lines) + ": " + line
		}
		if e.lines > 0 && text.Len()+len(line) >= room {
			break
		}
		if text.WriteString(line); e.lines < len(lines)-1 {
			text.WriteByte('\n')
		}
	}
	e.text = text.String()
	if e.lines < total {
		e.next = from + e.lines
	}
	return e
}

func readOn(line int) string {
	return fmt.Sprintf("[The document goes on: read it with qmd_get and fromLine %d.]", line)
}

// fetch visits the document of each name in order, until visit returns false.
func (ix *index) fetch(names []string, maxBytes int, visit func(name string, doc document) bool) error {
	const batch = 16
	for chunk := range slices.Chunk(names, batch) {
		var found []document
		var problems []string
		var err error
		if plain := slices.DeleteFunc(slices.Clone(chunk), breaksList); len(plain) > 0 {
			// The last comma keeps a single name from being read as a glob.
			if found, problems, err = ix.list(strings.Join(plain, ",")+",", maxBytes); err != nil {
				return err
			}
		}
		for _, name := range chunk {
			doc := document{problem: problemWith(name, problems)}
			switch {
			case breaksList(name):
				if doc, err = ix.fetchAlone(name, maxBytes); err != nil {
					return err
				}
			case doc.problem != "":
			case len(found) == 0:
				return unreadable("multi-get")
			default:
				doc, found = found[0], found[1:]
			}
			if !visit(name, doc) {
				return nil
			}
		}
	}
	return nil
}

func breaksList(name string) bool { return strings.ContainsAny(name, ",*?{\n") }

func (ix *index) fetchAlone(name string, maxBytes int) (document, error) {
	doc, err := ix.get(name, 1, 0)
	if missing, ok := errors.AsType[notFound](err); ok {
		return document{problem: string(missing)}, nil
	}
	doc.skipped = len(strings.Join(doc.lines, "\n")) > maxBytes
	return doc, err
}

const ambiguous = "Ambiguous path "

func problemWith(name string, problems []string) string {
	for _, problem := range problems {
		if strings.HasPrefix(problem+" (did you mean", "File not found: "+name+" (did you mean") || strings.HasPrefix(problem, ambiguous+name+": ") {
			return tidy(problem)
		}
	}
	return ""
}
