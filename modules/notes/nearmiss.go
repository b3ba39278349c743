package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	maxCompared = 1 << 20
	maxQuoted   = 1000
)

// nearMiss says what to do about an old_text that is not in the note. Reading again would
// not show a trailing or no-break space, so it quotes the lines that have the same words.
func nearMiss(note, old string) string {
	const copyIt = "read the file and copy the text exactly"
	wanted := lettersOf(old)
	if wanted == "" || len(note) > maxCompared {
		return copyIt
	}
	lines := slices.Collect(strings.Lines(note))
	var letters strings.Builder
	ends := make([]int, len(lines))
	for i, line := range lines {
		letters.WriteString(lettersOf(line))
		ends[i] = letters.Len()
	}
	at := strings.Index(letters.String(), wanted)
	if at < 0 {
		return copyIt
	}
	first, _ := slices.BinarySearch(ends, at+1)
	last, _ := slices.BinarySearch(ends, at+len(wanted))
	advice := fmt.Sprintf("line %d has those words with other spacing, punctuation or case", first+1)
	if found := strings.Join(lines[first:last+1], ""); len(found) <= maxQuoted {
		return fmt.Sprintf("%s: %q", advice, found)
	}
	return advice + ", so " + copyIt
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
