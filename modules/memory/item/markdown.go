package item

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Markdown is the item as an exported file.
func (it *Item) Markdown() string {
	var file strings.Builder
	createdAt := it.CreatedAt
	if _, ok := parseISO(createdAt); !ok {
		createdAt = scalar(createdAt)
	}
	file.WriteString("---\nid: " + scalar(it.ID) + "\nkind: " + it.Kind + "\ncreatedAt: " + createdAt + "\n")
	if len(it.Tags) > 0 {
		file.WriteString("tags:\n")
	}
	for _, tag := range it.Tags {
		file.WriteString("  - " + scalar(tag) + "\n")
	}
	if it.Project != "" {
		file.WriteString("project: " + scalar(it.Project) + "\n")
	}
	file.WriteString("---\n\n" + it.Text + "\n")
	return file.String()
}

// Digest is the same for two items if their exported files say the same.
func (it *Item) Digest() uint64 {
	tidy := *it
	tidy.Tidy()
	if date, err := isoDate(it.CreatedAt); err == nil {
		tidy.CreatedAt = date
	}
	return Hash(strings.ReplaceAll(tidy.Markdown(), "\r", ""))
}

// FileName names the item's exported file. Where two items would have the same
// name, distinct gives another.
func (it *Item) FileName(distinct bool) string {
	name := it.Day() + "_" + strings.Map(func(r rune) rune {
		if r == '-' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, Short(it.ID))
	if distinct {
		name += fmt.Sprintf("-%016x", Hash(it.ID))
	}
	return name + ".md"
}

// ParseMarkdown reads an exported file, also after a person has edited it.
// With an error, the item still has whatever could be read.
func ParseMarkdown(file []byte) (Item, error) {
	file, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(file) {
		return Item{}, errors.New("it is not UTF-8; save it as that")
	}
	frontmatter, body, err := splitFrontmatter(string(file))
	if err != nil {
		return Item{}, err
	}
	it, ok := parseOldExport(frontmatter)
	if !ok {
		if it, err = parseYAML(frontmatter); err != nil {
			return Item{}, err
		}
	}
	it.ID, it.Kind, it.Text = strings.TrimSpace(it.ID), strings.ToLower(strings.TrimSpace(it.Kind)), body
	it.Tidy()
	switch {
	case it.ID == "":
		return it, errors.New("its frontmatter has no id")
	case strings.ContainsFunc(it.ID, unicode.IsControl):
		return it, errors.New("its id is not one line of text")
	case !isKind(it.Kind):
		return it, errors.New("its kind must be doc, note, fact or decision")
	case it.CreatedAt == "":
		return it, errors.New("its frontmatter has no createdAt")
	case it.Text == "":
		return it, errors.New("it has no text after the frontmatter")
	}
	date, err := isoDate(strings.TrimSpace(it.CreatedAt))
	if err != nil {
		return it, err
	}
	it.CreatedAt = date
	return it, it.Check()
}

func splitFrontmatter(file string) (frontmatter, body string, err error) {
	file = strings.TrimLeftFunc(file, unicode.IsSpace)
	// A return is part of the text only in a file whose own lines end without one.
	if end := strings.IndexAny(file, "\r\n"); end >= 0 && file[end] == '\r' {
		file = strings.ReplaceAll(strings.ReplaceAll(file, "\r\n", "\n"), "\r", "\n")
	}
	first, rest, _ := strings.Cut(file, "\n")
	if strings.TrimSpace(first) != "---" {
		return "", "", errors.New("it has no frontmatter; start it with id, kind and createdAt between two lines of ---")
	}
	at := 0
	for line := range strings.Lines(rest) {
		if fence := strings.TrimRightFunc(line, unicode.IsSpace); fence == "---" || fence == "..." {
			return rest[:at], rest[at+len(line):], nil
		}
		at += len(line)
	}
	return "", "", errors.New("its frontmatter has no closing ---")
}
