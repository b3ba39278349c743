package main

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxSlug = 40

// slug reduces a topic to [a-z0-9-].
func slug(topic string) string {
	var out []byte
	var chars norm.Iter
	for chars.InitString(norm.NFD, topic); !chars.Done() && len(out) < maxSlug; {
		for _, r := range string(chars.Next()) {
			if plain := fold(unicode.ToLower(r)); plain != "" {
				out = append(out, plain...)
			} else if !unicode.Is(unicode.Mn, r) && len(out) > 0 && out[len(out)-1] != '-' {
				out = append(out, '-')
			}
		}
	}
	return cmp.Or(strings.TrimRight(string(out[:min(len(out), maxSlug)]), "-"), "brief")
}

// fold spells a lower-case letter or a digit in ASCII, or returns "". It knows
// the Latin letters that Unicode does not split into a base and an accent.
func fold(r rune) string {
	if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
		return string(r)
	}
	return unsplit[r]
}

var unsplit = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ı': "i", 'ħ': "h"}
