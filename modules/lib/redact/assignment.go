package redact

import "strings"

const (
	fullWidthColon = "："
	longestName    = 48
)

func inName(c byte) bool { return isDotted(c) || c >= 0x80 }

// nameBefore returns the name that ends at s[i], past any closing quote or emphasis.
// A one-word name takes the word before it along, for the sake of "API key".
func nameBefore(s string, i int) (name string, spaced bool) {
	end := spanBack(s, i, longestName, func(c byte) bool { return isBlank(c) || isQuote(c) || oneOf(c, `]*\`) })
	start := spanBack(s, end, longestName, inName)
	if at(s, start-1) == ' ' && all(s[start:end], isLetter) {
		before := spanBack(s, start-1, longestName, isLetter)
		if word := strings.ToLower(s[before : start-1]); listed(secretKeys, word) || listed(notSecret, word) || listed(" seed recovery bot ", word) ||
			s[start:end] == "key" && isUpper(at(s, before)) {
			return s[before:end], true
		}
	}
	return s[start:end], false
}

// assignment finds the secret in name=value, name: value and their variants. s[i] starts the operator.
func assignment(s string, i int) secret {
	operator := assignmentOperator(s[i:])
	if operator == "" {
		return secret{}
	}
	name, spaced := nameBefore(s, i)
	r, kind := classify(name)
	if name == "value" {
		r, kind = classify(pairName(s, i))
	}
	if r == ordinary {
		return secret{}
	}
	start := i + len(operator)
	if strings.HasPrefix(s[start:], "** ") {
		start += len("**")
	}
	tight := operator == "=" && !isBlank(at(s, i-1))
	if tight && isBlank(at(s, start)) && strings.Contains(s[start:bareValueEnd(s, skipBlanks(s, start), window)], "=") {
		return secret{} // An empty value, then the next assignment.
	}
	start = skipBlanks(s, start)
	if typeEnd := span(s, start, longestName, isLetter); operator == ":" && typeEnd > start && strings.HasPrefix(s[typeEnd:], " = ") {
		start = typeEnd + len(" = ")
	}
	where := inConfig
	if tight && !spaced {
		where = literal
	}
	switch r {
	case authorization:
		return authorizationValue(s, start)
	case cookie:
		return cookieValue(s, start)
	case phrase:
		if hit := phraseValue(s, start); hit.found() {
			return hit
		}
	}
	if hit := blockScalar(s, start, r, kind); hit.found() {
		return hit
	}
	return secretValue(s, start, r, kind, where)
}

func assignmentOperator(s string) string {
	if hasAnyPrefix(s, "==", "::") {
		return ""
	}
	for _, operator := range [...]string{":=", "=>", "=", ":", fullWidthColon} {
		if strings.HasPrefix(s, operator) {
			return operator
		}
	}
	return ""
}

// pairName returns X from "name: X, value:" or `key="X" value=`, whose last operator is at s[i].
func pairName(s string, i int) string {
	isGap := func(c byte) bool { return !isAlnum(c) }
	value := spanBack(s, spanBack(s, i, longestName, isGap), len("value"), isLetter)
	end := spanBack(s, value, longestName, isGap)
	start := spanBack(s, end, longestName, inName)
	if label := s[:spanBack(s, start, longestName, isGap)]; hasAnySuffix(label, "name", "key") {
		return s[start:end]
	}
	return ""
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
	for hit.found() && len(indent) > 1 {
		next := hit.end
		if at(s, next) == '\r' {
			next++
		}
		if !strings.HasPrefix(s[next:], indent) {
			break
		}
		hit.end = span(s, next+1, unlimited, inLine)
	}
	return hit
}

// phraseValue finds a passphrase of four or more plain words that fills the rest of its line.
func phraseValue(s string, i int) secret {
	end := span(s, i, window, func(c byte) bool { return isLetter(c) || c == ' ' })
	words := strings.TrimSpace(s[i:end])
	if strings.Count(words, " ") < 3 || isSentence(words) || !endsLine(s, end) {
		return secret{}
	}
	return secret{i, i + len(words), "PASSWORD"}
}

// element finds the secret in <password>value</password>.
func element(s string, i int) secret {
	end := span(s, i+1, longestName, isDotted)
	if at(s, end) != '>' {
		return secret{}
	}
	r, kind := classify(s[i+1 : end])
	if r == ordinary || r > phrase || !strings.Contains(ahead(s, end), "</"+s[i+1:end]) {
		return secret{}
	}
	return secretValue(s, end+1, r, kind, literal)
}

// statement finds the secret in "the password for the router is x". The verb is s[start:end].
func statement(s string, start, end int) secret {
	if at(s, start-1) != ' ' || !oneOf(at(s, end), " :") {
		return secret{}
	}
	value := skipBlanks(s, end+1)
	if strings.HasPrefix(s[value:], "now ") {
		value += len("now ")
	}
	if word := span(s, value, shortestToken-1, isLower); isSpace(at(s, word)) {
		return secret{} // By far the most common case: an ordinary word follows.
	}
	subject := behind(s, start)
	for _, preposition := range [...]string{" for ", " of ", " on ", " to "} {
		if cut := strings.LastIndex(subject, preposition); cut >= 0 && strings.Count(subject[cut:], " ") <= 5 {
			subject = subject[:cut]
			break
		}
	}
	name, _ := nameBefore(subject, len(subject))
	r, kind := classify(name)
	if r == ordinary || r > phrase || s[start:end] == "to" && !containsAny(strings.ToLower(subject), "set ", "change", "rotate", "update") {
		return secret{}
	}
	return secretValue(s, value, r, kind, inProse)
}
