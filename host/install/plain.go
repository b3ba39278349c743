package install

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain makes someone else's text fit for a terminal: one line, with single spaces, and with
// escapes written out for whatever is not a visible character.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		// The blank braille pattern and the Hangul fillers count as printable, and look like spaces.
		if strconv.IsPrint(r) && r != '\u2800' && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return plain.String()
}

// wrap breaks a line where a terminal would, but indents the rest, which the terminal would
// start at the margin like a line of ours.
func wrap(margin, text string) string {
	const width, hang = 80, "      "
	var wrapped strings.Builder
	line := margin
	for i, next := range strings.Split(Plain(text), " ") {
		if i > 0 && len(line)+1+len(next) > width {
			wrapped.WriteString(line + "\n")
			line = margin + hang
		} else if i > 0 {
			line += " "
		}
		line += next
	}
	return wrapped.String() + line + "\n"
}

// quote sets off the start of a module's prose.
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
