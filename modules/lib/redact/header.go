package redact

import "strings"

const authorizationKind = "AUTHORIZATION"

// authorizationValue finds the credentials of an Authorization header, whose value starts at s[i].
func authorizationValue(s string, i int) secret {
	i = span(s, i, len(`\"`), func(c byte) bool { return isQuote(c) || c == '\\' })
	schemeEnd := span(s, i, longestName, isURLSafe)
	scheme, start := strings.ToLower(s[i:schemeEnd]), skipBlanks(s, schemeEnd)
	switch {
	case start == schemeEnd || !isWords(scheme):
		return secretValue(s, i, credential, authorizationKind, inConfig)
	case listed(" digest oauth aws4-hmac-sha256 hawk signature ", scheme) && at(s, span(s, start, longestName, isURLSafe)) == '=':
		return restOfHeader(s, start, authorizationKind)
	case scheme == "basic" && basic(s, schemeEnd).found():
		return basic(s, schemeEnd)
	}
	return secretValue(s, start, credential, authorizationKind, inConfig)
}

// cookieValue finds the cookies of a Cookie header if one of them looks generated.
func cookieValue(s string, i int) secret {
	i = span(s, i, 1, isQuote)
	if at(s, span(s, i, longestName, isDotted)) != '=' {
		return secretValue(s, i, maybeKey, "COOKIE", inConfig)
	}
	return restOfHeader(s, i, "COOKIE")
}

// restOfHeader takes a list of name=value pairs to the end of the line or of the quotes around the header.
func restOfHeader(s string, i int, kind string) secret {
	pairs := s[i:span(s, i, window, inLine)]
	if isWords(pairs) || isMasked(pairs) {
		return secret{}
	}
	end, quoted := i, false
	for ; end < len(s) && inLine(s[end]) && s[end] != '\'' && s[end] != '`'; end++ {
		if s[end] == '"' {
			if !quoted && s[end-1] != '=' {
				break
			}
			quoted = !quoted
		}
		if s[end] == ' ' && !quoted && !oneOf(s[end-1], ",;") {
			break
		}
	}
	if isWords(ahead(s[:end], i)) {
		return secret{}
	}
	return secret{i, end, kind}
}

// basic finds an encoded "user:password" after the word "Basic", which ends at s[i].
func basic(s string, i int) secret {
	start := skipBlanks(s, i)
	login := decodeStart(s[start:span(s, start, window, isBase64)])
	if len(login) < 5 || !strings.Contains(login, ":") || !all(login, func(c byte) bool { return ' ' <= c && c <= '~' }) {
		return secret{}
	}
	return secret{start, span(s, start, unlimited, isBase64), authorizationKind}
}
