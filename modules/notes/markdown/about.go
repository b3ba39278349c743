package markdown

import (
	"strings"

	"rockpool/modules/notes/frontmatter"
)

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
