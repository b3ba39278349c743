package redact

import "strings"

// flagValue finds the secret after a command-line flag that starts at s[i].
func flagValue(s string, i int) secret {
	if !isSpace(at(s, i-1)) {
		return secret{}
	}
	end := span(s, i, longestName, isURLSafe)
	flag, value := s[i:end], skipBlanks(s, end)
	switch {
	case strings.HasPrefix(flag, "-p") && len(flag) > 2 || flag == "-p" && value == end:
		if containsAny(behind(s, i), "mysql", "mariadb") {
			return secretValue(s, i+len("-p"), password, "PASSWORD", literal)
		}
	case value == end || at(s, value) == '-':
	case flag == "-p" && containsAny(behind(s, i), "sshpass ", " login ", "mongosh "),
		flag == "-a" && strings.Contains(behind(s, i), "redis-cli"):
		return secretValue(s, value, password, "PASSWORD", inProse)
	case flag == "-u" || flag == "--user":
		return loginPassword(s, value)
	case strings.HasPrefix(flag, "--"):
		if r, kind := classify(flag); r != ordinary && r <= phrase {
			return secretValue(s, value, r, kind, inConfig)
		}
	}
	return secret{}
}

// loginPassword finds the password in curl's "user:password".
func loginPassword(s string, i int) secret {
	colon := span(s, i, window, func(c byte) bool { return !isSpace(c) && c != ':' })
	if at(s, colon) != ':' || token(s, i).found() || !containsAny(s[max(0, i-window):i], "curl", "wget") {
		return secret{}
	}
	return secretValue(s, colon+1, password, "PASSWORD", literal)
}

// sqlPassword finds the quoted password after PASSWORD or IDENTIFIED BY, which is s[start:end].
func sqlPassword(s string, start, end int) secret {
	value := skipBlanks(s, end)
	if at(s, value) != '\'' {
		return secret{}
	}
	if before := strings.ToLower(behind(s, start)); !strings.HasSuffix(before, "identified ") && (end-start == len("by") || !containsAny(before, "create ", "alter ")) {
		return secret{}
	}
	return secretValue(s, value, password, "PASSWORD", literal)
}

// argument finds a secret that follows its name with no operator between them: in a command,
// a call, a table or a note. The name ends with the word s[start:end]. Only a random value counts.
func argument(s string, start, end int) secret {
	if end-start < 3 {
		return secret{}
	}
	switch [3]byte{s[end-3] | 0x20, s[end-2] | 0x20, s[end-1] | 0x20} {
	case [3]byte{'k', 'e', 'n'}, [3]byte{'k', 'e', 'y'}, [3]byte{'r', 'e', 't'}, [3]byte{'o', 'r', 'd'}, [3]byte{'s', 'w', 'd'}:
	default:
		return secret{}
	}
	gap := span(s, end, 1, isQuote)
	value := span(s, gap, longestName, func(c byte) bool { return isBlank(c) || c == '|' || c == ',' && gap > end })
	if value == gap || oneOf(at(s, value), "=:-") {
		return secret{}
	}
	name, _ := nameBefore(s, end)
	r, kind := classify(name)
	if r < looseToken || r > phrase || r == looseToken && kind == "API_KEY" && !strings.Contains(name, "_") {
		return secret{}
	}
	if hit := sqlPassword(s, start, end); r == password && hit.found() {
		return hit
	}
	hit := secretValue(s, value, r, kind, inProse)
	if !standsAlone(ahead(s[:hit.end], hit.start), r, endsLine(s, hit.end)) {
		return secret{}
	}
	return hit
}

// standsAlone tells a value from the next word of a sentence, as in "password hashing/salting".
func standsAlone(text string, r role, last bool) bool {
	switch {
	case !has(text, isLetter) || containsAny(text, `="`, "]("):
		return false
	case r < password:
		return len(text) >= 20 && all(text, isOpaque) && !isWords(text)
	}
	return !isWords(text) || last && has(text, isDigit) && all(text, isAlnum)
}
