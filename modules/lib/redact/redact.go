// Package redact replaces the secrets in a text with [REDACTED:KIND].
//
// A secret is known by its own shape (tokens.go, shapes.go, keyblock.go) or by
// what stands before it (assignment.go, header.go, url.go, command.go, mention.go).
// Both leave alone what reads as words, code or a placeholder (harmless.go).
//
// The package uses no regexp, which is slow in Wasm. Time is linear because a
// rule reads at most window bytes to decide, and reads further only to find the
// end of a secret, which the scan then skips.
package redact

import (
	"slices"
	"strings"
)

const (
	marker = "[REDACTED:"
	window = 256

	// Removing a secret can uncover one that was glued to it, so a changed text is read again.
	maxPasses = 8
)

// Match counts the secrets of one kind that Text removed.
type Match struct {
	Kind  string
	Count int
}

// secret is a byte range to remove. The zero value means that there is none.
type secret struct {
	start, end int
	kind       string
}

func (s secret) found() bool { return s.end > s.start }

// Text returns s without its secrets, and their kinds in order of discovery.
// Text leaves its own output unchanged.
func Text(s string) (clean string, found []Match) {
	for range maxPasses {
		secrets := scan(s)
		if len(secrets) == 0 {
			break
		}
		s = replace(s, secrets)
		found = tally(found, secrets)
	}
	return s, found
}

func scan(s string) []secret {
	var secrets []secret
	for i, lastEnd := 0, 0; i < len(s); {
		next, hit := step(s, i)
		if hit.found() && hit.start >= lastEnd {
			secrets = append(secrets, hit)
			next, lastEnd = max(i+1, hit.end), hit.end
		}
		i = next
	}
	return secrets
}

// step tries the rules that can start at s[i] and says where to go on if none applies.
func step(s string, i int) (next int, hit secret) {
	if isAlnum(s[i]) {
		end := i + 1
		for end < len(s) && isAlnum(s[end]) {
			end++
		}
		if hit = token(s, i); !hit.found() {
			hit = afterWord(s, i, end)
		}
		if !hit.found() {
			hit = mentioned(s, i)
		}
		return end, hit
	}
	switch s[i] {
	case '=', ':', fullWidthColon[0]:
		if strings.HasPrefix(s[i:], "://") {
			return i + len("://"), urlSecret(s, i+len("://"))
		}
		hit = assignment(s, i)
	case '-':
		if hit = keyBlock(s, i); !hit.found() {
			hit = flagValue(s, i)
		}
	case '<':
		hit = element(s, i)
	case '@':
		hit = dataSourcePassword(s, i)
	case '[':
		return i + max(1, markerLength(s[i:])), hit
	case '\\', '%':
		return i + escapeLength(s[i:]), hit
	}
	return i + 1, hit
}

// afterWord finds the secret that the word s[start:end] announces.
func afterWord(s string, start, end int) secret {
	switch s[start:end] {
	case "Bearer", "bearer", "BEARER":
		return bearer(s, end)
	case "Basic", "basic", "BASIC":
		return basic(s, end)
	case "is", "was", "to":
		return statement(s, start, end)
	case "requirepass":
		return secretValue(s, skipBlanks(s, end), password, "PASSWORD", inConfig)
	case "BY", "by":
		return sqlPassword(s, start, end)
	case "BEGIN":
		return retypedKeyBlock(s, start)
	case "PuTTY":
		return puttyKey(s, start)
	}
	return argument(s, start, end)
}

func markerLength(s string) int {
	if !strings.HasPrefix(s, marker) {
		return 0
	}
	end := span(s, len(marker), window, func(c byte) bool { return isUpper(c) || c == '_' })
	if at(s, end) != ']' {
		return 0
	}
	return end + 1
}

// escapeLength steps over \n and %3D, so that a token right after one starts a word.
func escapeLength(s string) int {
	switch {
	case s[0] == '\\' && oneOf(at(s, 1), "nrt"):
		return len(`\n`)
	case s[0] == '%' && oneOf(at(s, 1), "023") && isHex(at(s, 2)):
		return len("%3D")
	}
	return 1
}

func replace(s string, secrets []secret) string {
	var clean strings.Builder
	clean.Grow(len(s))
	kept := 0
	for _, hit := range secrets {
		clean.WriteString(s[kept:hit.start])
		clean.WriteString(marker + hit.kind + "]")
		kept = hit.end
	}
	clean.WriteString(s[kept:])
	return clean.String()
}

func tally(found []Match, secrets []secret) []Match {
	for _, hit := range secrets {
		i := slices.IndexFunc(found, func(m Match) bool { return m.Kind == hit.kind })
		if i < 0 {
			i, found = len(found), append(found, Match{Kind: hit.kind})
		}
		found[i].Count++
	}
	return found
}
