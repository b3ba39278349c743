package redact

import "strings"

const shortestToken = 16

type prefixed struct {
	prefix string
	*format
}

var byFirstByte = func() (index [128][]prefixed) {
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			index[prefix[0]] = append(index[prefix[0]], prefixed{prefix, &formats[i]})
		}
	}
	return index
}()

// token finds a secret that starts at s[i] and is known by its own shape.
func token(s string, i int) secret {
	if i+shortestToken > len(s) || !isAlnum(s[i]) || has(s[i:i+shortestToken], isSpace) {
		return secret{}
	}
	if hit := prefixedToken(s, i); hit.found() {
		return hit
	}
	return shapedToken(s, i)
}

func prefixedToken(s string, i int) secret {
	for _, f := range byFirstByte[s[i]] {
		if f.prefix[1] != s[i+1] || !strings.HasPrefix(s[i:], f.prefix) {
			continue
		}
		start := i + len(f.prefix)
		end := span(s, start, window, f.body)
		if end-start < f.shortest || !isTokenBody(s[start:end]) {
			continue
		}
		if isAlnum(f.prefix[len(f.prefix)-1]) && len(f.prefix) <= 4 && insideLongerText(s, i, end, f.format) {
			continue
		}
		end = span(s, end, unlimited, func(c byte) bool { return f.body(c) || isAlnum(c) })
		return secret{i, withoutFullStop(s, end), f.kind}
	}
	return secret{}
}

// isTokenBody trusts an unbroken body even if it happens to read as words.
func isTokenBody(body string) bool {
	return looksGenerated(body) || all(body, isAlnum) && !isStandIn(body)
}

// insideLongerText tells a token from a hash or encoded data that has a short prefix by chance.
func insideLongerText(s string, start, end int, f *format) bool {
	if oneOf(at(s, start-1), "+/") && start-spanBack(s, start, window, isBase64) > 2*shortestToken && !strings.Contains(behind(s, start), "://") {
		return true
	}
	if f.body('g') {
		return !f.body('+') && at(s, end) == '+'
	}
	// Upper-case and hexadecimal bodies have an exact length.
	return end-start > f.shortest+4 || isAlnum(at(s, end))
}

func withoutFullStop(s string, end int) int {
	return spanBack(s, end, len("..."), func(c byte) bool { return c == '.' || c == ':' })
}
