package install

import (
	"strconv"
	"strings"
)

// Plain makes someone else's text fit for a terminal: one line, with single spaces, and with
// escapes written out for whatever is not a visible character.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strconv.IsPrint(r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return plain.String()
}

// quote sets off a module's prose. It is short enough not to wrap into a line of its own.
func quote(prose string) string {
	const most = 64
	if runes := []rune(Plain(prose)); len(runes) > most {
		prose = string(runes[:most-1]) + "…"
	}
	return `"` + strings.ReplaceAll(Plain(prose), `"`, "'") + `"`
}

// word shows a path or a name exactly, in quotes if it could pass for our own words.
func word(text string) string {
	quoted := strconv.Quote(text)
	if text != "" && quoted[1:len(quoted)-1] == text && !strings.Contains(text, " ") {
		return text
	}
	return strings.ReplaceAll(quoted, "  ", `\x20\x20`)
}

func words(texts []string) string {
	shown := make([]string, len(texts))
	for i, text := range texts {
		shown[i] = word(text)
	}
	return strings.Join(shown, ", ")
}
