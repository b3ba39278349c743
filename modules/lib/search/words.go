package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is one searchable piece of a text: a word or, in a script that is
// written without spaces, a character or a pair of neighbouring characters.
type token struct {
	start, end int
	key        uint64 // the hash of its lower-case form
	unspaced   bool
}

type class uint8

const (
	separator class = iota
	letter          // part of a word, digits included
	mark            // belongs to the character before it
	ideograph       // unspaced, and has a meaning alone
	syllabic        // unspaced, and has a meaning only with its neighbours
)

func classify(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if isASCIIAlphanumeric(byte(r)) {
			return letter
		}
		return separator
	case r >= 0x4E00 && r <= 0x9FFF, r >= 0x3400 && r <= 0x4DBF, r >= 0x20000 && r <= 0x323AF, // Han
		r >= 0xAC00 && r <= 0xD7A3,                               // Hangul, which has spaces but glues particles to words
		r >= 0x1F300 && r <= 0x1FAFF, r >= 0x2600 && r <= 0x27BF: // emoji
		return ideograph
	case r >= 0x1100 && r <= 0x115F: // the first part of a Hangul syllable, as macOS spells file names
		return ideograph
	case r >= 0x1160 && r <= 0x11FF: // its other parts
		return mark
	case r >= 0xFE00 && r <= 0xFE0F: // variation selectors
		return separator
	case unicode.IsLetter(r):
		if r >= 0x3040 && r <= 0x30FF || r >= 0xFF66 && r <= 0xFF9F || // kana
			r >= 0x0E00 && r <= 0x0FFF || r >= 0x1000 && r <= 0x109F || r >= 0x1780 && r <= 0x17FF { // Thai to Khmer
			return syllabic
		}
		return letter
	case unicode.IsMark(r):
		return mark
	case unicode.IsNumber(r):
		return letter
	}
	return separator
}

func isASCIIAlphanumeric(b byte) bool { return (b|0x20)-'a' < 26 || b-'0' < 10 }

// appendTokens appends the tokens of text, in order.
func appendTokens(tokens []token, text string) []token {
	for at := 0; at < len(text); {
		if text[at] < utf8.RuneSelf && !isASCIIAlphanumeric(text[at]) {
			at++
			continue
		}
		start, hash := at, uint64(hashSeed)
		for at < len(text) {
			// ASCII takes no function call, which is dear in Wasm.
			if b := text[at]; b < utf8.RuneSelf {
				if !isASCIIAlphanumeric(b) {
					break
				}
				hash = hashRune(hash, rune(b|0x20))
				at++
				continue
			}
			r, size := utf8.DecodeRuneInString(text[at:])
			if c := classify(r); c != letter && (c != mark || at == start) {
				break
			}
			hash = hashRune(hash, unicode.ToLower(r))
			at += size
		}
		if at > start {
			if start > 1 && text[start-1] == '-' {
				tokens = appendJoined(tokens, text, start, at)
			}
			tokens = append(tokens, token{start: start, end: at, key: mix(hash)})
		} else {
			tokens, at = appendUnspaced(tokens, text, at)
		}
	}
	return tokens
}

// appendJoined appends "wifi" for "wi-fi", whose second half is text[start:end].
// Longer halves need no such help: grams find them inside the joined spelling.
func appendJoined(tokens []token, text string, start, end int) []token {
	if len(tokens) == 0 {
		return tokens
	}
	first := tokens[len(tokens)-1]
	if first.end != start-1 || first.unspaced || min(first.end-first.start, end-start) > 2 || text[first.start] <= '9' || text[start] <= '9' {
		return tokens
	}
	return append(tokens, token{start: first.start, end: end, key: keyOf(strings.ToLower(text[first.start:first.end] + text[start:end]))})
}

// appendUnspaced appends the tokens of the run of unspaced characters at
// start, and returns where the run ends. It steps over any other character.
func appendUnspaced(tokens []token, text string, start int) ([]token, int) {
	at, previous := start, start
	for {
		c, end := character(text, at)
		if c != ideograph && c != syllabic {
			if at == start {
				return tokens, end
			}
			return tokens, at
		}
		if at > start {
			tokens = append(tokens, token{previous, end, keyOf(text[previous:end]), true})
		}
		if c == ideograph || at == start && !continuesRun(text, end) {
			tokens = append(tokens, token{at, end, keyOf(text[at:end]), true})
		}
		previous, at = at, end
	}
}

func continuesRun(text string, at int) bool {
	c, _ := character(text, at)
	return c == ideograph || c == syllabic
}

// character gives the class of the character at start and the end of its marks.
func character(text string, start int) (c class, end int) {
	r, size := utf8.DecodeRuneInString(text[start:])
	for end = start + size; end < len(text); end += size {
		var next rune
		if next, size = utf8.DecodeRuneInString(text[end:]); classify(next) != mark {
			break
		}
	}
	return classify(r), end
}
