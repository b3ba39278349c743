package links

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// AnyLink is an RE2 pattern that matches a line of every note that has a link.
const AnyLink = `\[\[|\]\(|\]:`

// Pattern matches a line of every note that links to any of these files, and of few others.
// Searching for it spares parsing the rest.
func Pattern(files []string) string {
	const (
		// A name follows a link's opening, or is in the first word of a line if the link is wrapped.
		before  = `(?i)(?:(?:` + AnyLink + `).*|^[\s>]*(?:<.*|\S*))`
		between = `(?:%..|[^a-z0-9])+`
		after   = `(?:[^a-z0-9]|$)`
		longest = 2000
	)
	var names []string
	for _, file := range files {
		name := path.Base(file)
		if strings.EqualFold(path.Ext(name), ".md") {
			name = name[:len(name)-len(".md")]
		}
		for _, spelling := range []string{norm.NFC.String(name), norm.NFD.String(name)} {
			words := strings.FieldsFunc(spelling, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			names = append(names, strings.Join(words, between)+after)
		}
		if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
			names = append(names, `%[c-f][0-9a-f]`) // its letters may be escaped too
		}
	}
	slices.Sort(names)
	if either := strings.Join(slices.Compact(names), "|"); len(either) <= longest {
		return before + "(?:" + either + ")"
	}
	return AnyLink
}
