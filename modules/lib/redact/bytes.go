package redact

import (
	"slices"
	"strings"
)

// unlimited is the span limit for a run that is already known to be a secret.
const unlimited = 1 << 30

func isLower(c byte) bool   { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool   { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isLetter(c byte) bool  { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool   { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool     { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isBlank(c byte) bool   { return c == ' ' || c == '\t' }
func isSpace(c byte) bool   { return c <= ' ' }
func inLine(c byte) bool    { return c != '\n' && c != '\r' }
func isQuote(c byte) bool   { return c == '"' || c == '\'' || c == '`' }
func isURLSafe(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool  { return isURLSafe(c) || c == '.' }
func isBase64(c byte) bool  { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isEncoded(c byte) bool { return isURLSafe(c) || isBase64(c) }
func isOpaque(c byte) bool  { return isEncoded(c) || oneOf(c, ".~%:|") }
func inURL(c byte) bool     { return !isSpace(c) && c < 0x80 && !oneOf(c, "\"'`<>\\") }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// span returns the end of the run of bytes in class that starts at i, at most limit long.
func span(s string, i, limit int, class func(byte) bool) int {
	stop := min(len(s), i+limit)
	for i < stop && class(s[i]) {
		i++
	}
	return min(i, len(s))
}

// spanBack returns the start of the run of bytes in class that ends at i, at most limit long.
func spanBack(s string, i, limit int, class func(byte) bool) int {
	stop := max(0, i-limit)
	for i > stop && class(s[i-1]) {
		i--
	}
	return i
}

// skip steps over text if it stands at s[i].
func skip(s string, i int, text string) int { return len(s) - len(strings.TrimPrefix(s[i:], text)) }

func skipBlanks(s string, i int) int { return span(s, i, window, isBlank) }

// ahead returns the part of s from i that a rule may read to decide.
func ahead(s string, i int) string { return s[min(i, len(s)):min(i+window, len(s))] }

// behind returns the part of the line before i that a rule may read to decide.
func behind(s string, i int) string { return s[spanBack(s, i, window/2, inLine):i] }

func all(s string, class func(byte) bool) bool { return span(s, 0, unlimited, class) == len(s) }

func has(s string, class func(byte) bool) bool { return count(s, class) > 0 }

func count(s string, class func(byte) bool) int {
	n := 0
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

// listed reports whether word is in list, whose words each have a space on both sides.
func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func hasAnyPrefix(s string, parts ...string) bool { return holdsForAny(strings.HasPrefix, s, parts) }
func hasAnySuffix(s string, parts ...string) bool { return holdsForAny(strings.HasSuffix, s, parts) }
func containsAny(s string, parts ...string) bool  { return holdsForAny(strings.Contains, s, parts) }

func holdsForAny(test func(s, part string) bool, s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return test(s, part) })
}
