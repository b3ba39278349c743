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

// passwordArgument finds the password after the keyword s[start:end] in SQL, .netrc and redis.conf.
func passwordArgument(s string, start, end int) secret {
	value := skipBlanks(s, end)
	if value == end || oneOf(at(s, value), "=:") {
		return secret{}
	}
	if strings.EqualFold(s[start:end], "by") && !strings.EqualFold(s[max(0, start-len("identified ")):start], "identified ") {
		return secret{}
	}
	if at(s, value) == '\'' && containsAny(strings.ToLower(behind(s, start)), "create ", "alter ", "identified ") {
		return secretValue(s, value, password, "PASSWORD", literal)
	}
	hit := secretValue(s, value, password, "PASSWORD", inProse)
	if text := s[hit.start:hit.end]; !has(text, isLetter) || !has(text, isDigit) && isWords(text) {
		return secret{} // "password hashing/salting" is prose.
	}
	return hit
}
