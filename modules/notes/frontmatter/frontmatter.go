// Package frontmatter reads and changes the YAML between two lines of dashes at the top of a note.
package frontmatter

import (
	"strings"

	"rockpool/modules/notes/lines"
)

// Block gives the offsets of a note's YAML and of the text after it. In a note
// with no frontmatter all three are the offset after any byte-order mark.
type Block struct{ Start, End, Body int }

// Exists reports whether the note has frontmatter, even an empty one.
func (b Block) Exists() bool { return b.Body > b.Start }

// Find locates the frontmatter. Dashes that are never closed are not frontmatter.
func Find(note string) Block {
	note = lines.WithLF(note)
	top := len(note) - len(strings.TrimPrefix(note, "\ufeff"))
	first := len(note) - len(strings.TrimLeft(note[top:], "\r\n"))
	start := lines.End(note, first)
	// After blank lines, dashes are a rule unless a field comes next.
	name, _, isField := strings.Cut(note[start:lines.End(note, start)], ":")
	if isDashes(note[first:start]) && (first == top || isField && !strings.Contains(name, " ")) {
		end := start
		for line := range strings.Lines(note[start:]) {
			if isDashes(line) || strings.TrimRight(line, "\r\n") == "..." {
				return Block{start, end, end + len(line)}
			}
			end += len(line)
		}
	}
	return Block{top, top, top}
}

func isDashes(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }
