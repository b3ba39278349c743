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
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, plainLetters.Replace(norm.NFD.String(strings.ToLower(topic))))
	joined := strings.Join(strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	return cmp.Or(strings.TrimRight(joined[:min(len(joined), maxSlug)], "-"), "brief")
}

// plainLetters spells the Latin letters that Unicode does not split into a base and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i", "ħ", "h")
