package markdown

import (
	"regexp"
	"strings"
	"sync"

	"rockpool/modules/notes/lines"
)

// startsBlock matches a list item, heading, quote, fence, table row, rule or footnote.
// After a single space, a marker is taken as punctuation in a sentence.
var startsBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(\t|[ \t]{2,})?(([-*+]|\\d{1,9}[.)]|#{1,6})[ \t]|[>|]|```|~~~|(---+|\\*\\*\\*+|___+)\\s*(\n|$)|\\[\\^[^]]+]:)")
})

// NeedsLineEnd reports whether joining text to the end of a note would damage a block of either.
func NeedsLineEnd(note, text string) bool {
	note = strings.TrimPrefix(lines.WithLF(note), "\ufeff")
	last := strings.TrimSpace(note[lines.Start(note, len(note)):])
	if last == "" || text == "" || text[0] == '\n' || text[0] == '\r' {
		return false
	}
	endsBlock := last == "---" || len(last) >= 3 && strings.Trim(last, "`~") == ""
	return endsBlock || startsBlock().MatchString(text)
}
