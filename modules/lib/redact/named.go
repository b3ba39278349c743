package redact

import "strings"

const (
	fullWidthColon = "："
	longestName    = 48
)

func inName(c byte) bool { return isDotted(c) || c >= 0x80 }

// named finds the secret in "a secret's name, then a value", in any syntax. The name ends at s[i].
func named(s string, i int) secret {
	start, where := link(s, i)
	if where == unlinked {
		return secret{}
	}
	name, spaced := nameBefore(s, i)
	r, kind := classify(name)
	switch {
	case name == "value":
		r, kind = classify(pairName(s, i))
	case r == ordinary && where != adjacent: // "the password for the router is x"
		name, _ = nameBefore(subject(behind(s, i)))
		r, kind = classify(name)
		where = min(where, inConfig)
	case spaced:
		where = min(where, inConfig)
	case name == "pass" && where == literal:
		r = password
	}
	if second := secondOfLogin(s, start); second > 0 && hasAnySuffix(strings.ToLower(name), "auth", "login", "credential", "credentials") {
		return secretValue(s, second, password, "PASSWORD", literal)
	}
	switch {
	case r == ordinary, where < inConfig && r > password, where == adjacent && r == maybeKey:
		return secret{}
	case r == authorization:
		return authorizationValue(s, start)
	case r == cookie:
		return cookieValue(s, start)
	}
	if hit := wordsValue(s, start, where); r == password && hit.found() && at(s, i) != '`' {
		return hit
	}
	if hit := blockScalar(s, start, r, kind); hit.found() {
		return hit
	}
	return secretValue(s, start, r, kind, where)
}

// link reads what follows a name that ends at s[i]. It gives where a value would start, and how surely.
func link(s string, i int) (start int, where certainty) {
	closed := span(s, i, 4, func(c byte) bool { return isQuote(c) || oneOf(c, `[]*\`) })
	next := skipBlanks(s, closed)
	if typeEnd := span(s, skipBlanks(s, skip(s, next, ":")), longestName, inType); typeEnd > next+1 && strings.HasPrefix(s[typeEnd:], " = ") {
		next = typeEnd + 1
	}
	operator := s[next:span(s, next, 4, func(c byte) bool { return oneOf(c, ":?.+|") })]
	if at(s, next+len(operator)) == '=' {
		operator += "="
	}
	if strings.HasPrefix(s[next:], fullWidthColon) {
		operator = fullWidthColon
	}
	start, where = next+len(operator), inConfig
	nameStart := spanBack(s, i, longestName, inName)
	switch word := s[next:span(s, next, longestName, isLower)]; {
	case hasAnyPrefix(s[next:], "==", "://") || operator == "::" || operator == "?:":
		return 0, unlinked
	case hasAnySuffix(operator, "=", ":", fullWidthColon):
		if strings.HasPrefix(s[next:], "=>") || strings.HasPrefix(s[start:], "** ") {
			start = skip(s, skip(s, start, ">"), "**")
		}
		if next == i && !isSpace(at(s, start)) && (operator != ":" || s[nameStart:i] == "pass") {
			return start, literal
		}
		if operator == "=" && next == i && strings.Contains(s[start:bareValueEnd(s, skipBlanks(s, start), window)], "=") {
			return 0, unlinked // An empty value, then the next assignment.
		}
	case at(s, i) == '>' && at(s, nameStart-1) == '<' && strings.Contains(ahead(s, i), "</"+s[nameStart:i]):
		return span(s, i+1, window, isSpace), literal
	case word == "is", word == "was", word == "to" && containsAny(strings.ToLower(behind(s, i)), "set ", "change", "rotate", "update"):
		return skip(s, skipBlanks(s, skip(s, next+len(word), ":")), "now "), inProse
	default:
		start = span(s, closed, longestName, func(c byte) bool { return isBlank(c) || c == '|' })
		if at(s, i) == '(' && isQuote(at(s, i+1)) || at(s, start) == ',' && closed > i && at(s, i) != '`' {
			start = skipBlanks(s, start+1) // an argument of a call
		}
		if start == closed || oneOf(at(s, start), "=:-") || isBlank(at(s, span(s, start, shortestToken-1, isLower))) {
			return 0, unlinked // By far the most common case: an ordinary word follows.
		}
		if closed > i || !strings.HasPrefix(s[nameStart:], "--") && s[nameStart:i] != "requirepass" {
			where = adjacent
		}
	}
	// An indented value may stand on the next line.
	if indented := span(s, start, window, isSpace); !all(s[start:indented], inLine) && isBlank(s[indented-1]) {
		return indented, adjacent
	}
	return skipBlanks(s, start), where
}

func inType(c byte) bool { return isLetter(c) || oneOf(c, "&[]?") }

// nameBefore returns the name that ends at s[end].
// A one-word name takes the word before it along, for the sake of "API key".
func nameBefore(s string, end int) (name string, spaced bool) {
	start := spanBack(s, end, longestName, inName)
	if at(s, start-1) == ' ' && all(s[start:end], isLetter) {
		before := spanBack(s, start-1, longestName, isLetter)
		if word := strings.ToLower(s[before : start-1]); listed(secretKeys, word) || listed(notSecret, word) || listed(" seed recovery bot pin ", word) ||
			s[start:end] == "key" && isUpper(at(s, before)) {
			return s[before:end], true
		}
	}
	return s[start:end], false
}

// subject gives where a clause such as "the password for the router" ends without its last few words, or 0.
func subject(clause string) (string, int) {
	for _, preposition := range [...]string{" for ", " of ", " on ", " to "} {
		if cut := strings.LastIndex(clause, preposition); cut >= 0 && strings.Count(clause[cut:], " ") <= 5 && !strings.ContainsAny(clause[cut:], ",:") {
			return clause, cut
		}
	}
	return clause, 0
}

// pairName returns X from "name: X, value" or `key="X" value`, which ends at s[i].
func pairName(s string, i int) string {
	isGap := func(c byte) bool { return !isAlnum(c) }
	end := spanBack(s, i-len("value"), longestName, isGap)
	start := spanBack(s, end, longestName, inName)
	if label := s[:spanBack(s, start, longestName, isGap)]; hasAnySuffix(label, "name", "key") {
		return s[start:end]
	}
	return ""
}

// secondOfLogin gives where the password of ("user", "password") at s[i] starts, or 0.
func secondOfLogin(s string, i int) int {
	comma := span(s, i+1, longestName, func(c byte) bool { return isDotted(c) || isQuote(c) || c == '@' })
	if second := skipBlanks(s, comma+1); (oneOf(at(s, i), "([") || at(s, i-1) == '(') && at(s, comma) == ',' && isQuote(at(s, second)) {
		return second
	}
	return 0
}

// blockScalar finds the lines of a YAML value that follow "|" or ">".
func blockScalar(s string, i int, r role, kind string) secret {
	header := span(s, i, len("|-"), func(c byte) bool { return oneOf(c, "|>-+") })
	if header == i || inLine(at(s, header)) {
		return secret{}
	}
	start := span(s, header, window, isSpace)
	indent := "\n" + s[spanBack(s, start, window, isBlank):start]
	hit := secretValue(s, start, r, kind, inConfig)
	for hit.found() && len(indent) > 1 && hasAnyPrefix(s[hit.end:], indent, "\r"+indent) {
		hit.end = span(s, hit.end+len("\r\n"), unlimited, inLine)
	}
	return hit
}

// wordsValue finds a password of plain words that fills the rest of its line or sentence.
func wordsValue(s string, i int, where certainty) secret {
	end := span(s, i, window, func(c byte) bool { return isAlnum(c) || c == ' ' })
	value := strings.TrimSpace(s[i:end])
	first, _, _ := strings.Cut(strings.ToLower(value), " ")
	words := len(strings.Fields(strings.TrimPrefix(value, "the ")))
	describes := words < 4 && listed(keywords, first) || hasAnySuffix(first, "ed", "ing", "ly", "able", "ible", "ive", "ory")
	switch {
	case where == adjacent, !isWords(value), isSentence(strings.TrimPrefix(value, "the ")), isStandIn(value), len(value) < 6:
	case bareValueEnd(s, end-1, window) > end, !endsLine(s, end) && at(s, end) != '.':
	case words >= 4 && where > inProse, !describes && (words >= 4 || words == 3 && endsLine(s, end) && first != "the" || words == 1 && where == inProse):
		return secret{i, i + len(value), "PASSWORD"}
	}
	return secret{}
}
