package markdown

import (
	"strings"

	"rockpool/modules/notes/frontmatter"
)

// Title is a note's title field, or else its first heading.
func Title(fields []frontmatter.Field, headings []Heading) string {
	if titles, _ := frontmatter.Values(fields, "title"); len(titles) > 0 {
		return titles[0]
	} else if len(headings) > 0 {
		return headings[0].Text
	}
	return ""
}

// FieldTags lists the tags in a note's fields, without their "#". One value may hold several.
func FieldTags(fields []frontmatter.Field) (tags []string) {
	for _, name := range []string{"tags", "tag"} {
		values, _ := frontmatter.Values(fields, name)
		for _, value := range values {
			if inside := wikilinkInside([]byte(strings.TrimPrefix(value, "#"))); inside != nil {
				tags = append(tags, string(inside))
			} else {
				tags = append(tags, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' || r == '#' })...)
			}
		}
	}
	return tags
}
