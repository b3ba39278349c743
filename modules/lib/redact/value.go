package redact

import "strings"

// A certainty is how surely the text around a value makes it a literal rather than prose or code.
type certainty int

const (
	unlinked certainty = iota
	adjacent           // password x
	inProse            // the password is x
	inConfig           // password: x
	literal            // PASSWORD=x, or a quoted value after an operator
)

// secretValue finds the value at s[i] if, for a name of this role, it is a secret.
func secretValue(s string, i int, r role, kind string, where certainty) secret {
	start, end, quoted := quotedValue(s, i)
	if !quoted {
		i = span(s, i, 1, isQuote) // A quote that its line never closes.
		start, end = i, bareValueEnd(s, i, window)
	}
	if quoted && where > inProse {
		where = literal
	}
	if where == inConfig && !endsLine(s, end) {
		where = inProse
	}
	value := s[start:min(end, start+window)]
	if value == "" || isBlank(value[0]) || strings.HasPrefix(value, marker) || opensStandIn(s, i) || !isSecret(value, r, where) {
		return secret{}
	}
	if !quoted {
		end = bareValueEnd(s, i, unlimited)
	}
	if known := token(s, start); known.found() && known.end >= end {
		return known
	}
	if hasAnyPrefix(value, "----", "PuTTY-") {
		return secret{} // The scan reaches the key block next, and knows where it ends.
	}
	return secret{start, end, kind}
}

func isSecret(value string, r role, where certainty) bool {
	if len(value) < 4 || isStandIn(value) {
		return false
	}
	plain := all(value, isPlain) && isWords(value)
	switch {
	case r == pin:
		return len(value) <= 12 && all(value, isDigit)
	case where == adjacent:
		return looksRandom(value, r)
	case r == maybeKey:
		return len(value) >= 20 && all(value, isOpaque) && has(value, isUpper) && has(value, isLower) && !isWords(value)
	case r == password && where != inProse:
		return !plain || !isSentence(value)
	case r == password:
		return len(value) >= 6 && !plain && !isQuantity(value) && !isAlternatives(value) && !strings.Contains(value, " ")
	case isWords(value) || strings.Contains(value, " "):
		mixed := has(value, isDigit) && has(value, isLetter) && !isQuantity(value)
		return r == credential && len(value) >= 6 && !isSentence(value) && (where == literal && has(value, isLetter) || where == inConfig && mixed)
	}
	return len(value) >= 8 && (r == credential || where != inProse || len(value) >= 16 && !isUUID(value))
}

// looksRandom tells a value from the next word of a sentence, as in "password hashing/salting".
func looksRandom(value string, r role) bool {
	switch {
	case containsAny(value, " ", `="`, ":'") || isQuantity(value) || len(value) < 24 && !has(value, isDigit) && !strings.ContainsAny(value, symbols):
		return false
	case r != password:
		return all(value, isOpaque) && !isWords(value) && (len(value) >= 16 && !isUUID(value) || r == credential && len(value) >= 12)
	}
	return len(value) >= 6 && has(value, isLetter) && (!isWords(value) || has(value, isDigit) && all(value, isAlnum))
}

// isAlternatives accepts "API/app" and "and/or".
func isAlternatives(value string) bool {
	return all(value, func(c byte) bool { return isLetter(c) || c == '/' }) && isWords(value)
}

func isUUID(value string) bool { return len(value) == 36 && strings.Count(value, "-") == 4 }

// isQuantity accepts dates, ranges and the like of "12-character" and "8+".
func isQuantity(value string) bool {
	digits := span(value, 0, 4, isDigit)
	return digits > 0 && oneOf(at(value, digits), "-+/.") && isWords(value)
}

const commonWords = " the a an is are be in on at to of for from and or not must should see ask with by as it this that" +
	" was but has until we you your will can if when only also too very never no over via per stored sent kept password passphrase characters "

func isSentence(value string) bool {
	if !strings.Contains(value, " ") {
		return false
	}
	for word := range strings.FieldsSeq(strings.ToLower(value)) {
		if listed(commonWords, word) {
			return true
		}
	}
	return false
}

// opensStandIn recognises the stand-ins that hold spaces, so that their first word is not taken for a value.
func opensStandIn(s string, i int) bool {
	if command, _, _ := strings.Cut(ahead(s, i), " "); at(s, i) == '`' && at(s, i-1) == '=' && !strings.Contains(command[1:], "`") && isWords(command) {
		return true
	}
	return hasAnyPrefix(s[i:], "${{", "{{ ", "$( ", "<%= ") || strings.HasPrefix(s[i:], "$(") && isWords(s[i:bareValueEnd(s, i, window)])
}

// quotedValue returns the text between the quote at s[i] and its partner on the same line.
// The search is linear overall, since it ends at the next quote of the same kind.
func quotedValue(s string, i int) (start, end int, ok bool) {
	for _, pair := range [...][2]string{{`"""`, `"""`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {`\"`, `\"`}, {"“", "”"}, {"‘", "’"}} {
		if !strings.HasPrefix(s[i:], pair[0]) {
			continue
		}
		start = i + len(pair[0])
		for end = start; end < len(s) && inLine(s[end]); end++ {
			if strings.HasPrefix(s[end:], pair[1]) {
				return start, end, true
			}
			if strings.HasPrefix(s[end:], pair[0]) {
				break
			}
			if s[end] == '\\' && pair[0] == `"` {
				end++
			}
		}
		break
	}
	return 0, 0, false
}

// bareValueEnd returns the end of an unquoted value, less the punctuation of the text around it.
func bareValueEnd(s string, start, limit int) int {
	end := start
	for stop := min(len(s), start+limit); end < stop && !endsBareValue(s, end); {
		end++
	}
	if strings.HasSuffix(s[start:end], "...") {
		return end
	}
	for trimmed := 0; end > start && trimmed < 4; trimmed++ {
		closer := strings.IndexByte(")]}", s[end-1])
		if !oneOf(s[end-1], ".,;") && (closer < 0 || strings.IndexByte(s[start:end], "([{"[closer]) >= 0) {
			break
		}
		end--
	}
	return end
}

func endsBareValue(s string, i int) bool {
	switch c := s[i]; {
	case isSpace(c), c >= 0xe2: // general punctuation, and scripts that have no spaces
		return !hasAnyPrefix(s[i:], "€", "•", "…")
	case isQuote(c):
		return !isAlnum(at(s, i+1)) && !oneOf(at(s, i+1), "!#$%&*+-=?@^_~")
	case c == '&', c == ';', c == ',':
		name := span(s, i+1, 32, isPlain)
		return name > i+2 && at(s, name) == '=' && isWords(s[i+1:name])
	}
	return hasAnyPrefix(s[i:], "</", `\"`, ")](", "](http")
}

// endsLine reports whether only punctuation or a comment follows s[i] on its line.
func endsLine(s string, i int) bool {
	i = span(s, i, window, func(c byte) bool { return isBlank(c) || c == ',' || c == ';' })
	return oneOf(at(s, i), "\x00\r\n#}")
}
