package frontmatter

import (
	"fmt"
	"slices"
	"strings"

	"rockpool/modules/notes/lines"
)

// cutProperty splits a line such as "type:: book".
func cutProperty(line string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(line, "::")
	if !ok || name == "" || strings.ContainsAny(name, " \t") || strings.TrimLeft(value, " \r\n") == value && value != "" {
		return "", "", false
	}
	return name, strings.TrimSpace(value), true
}

func pageProperties(page string) (fields []Field) {
	for line := range strings.Lines(page) {
		name, value, ok := cutProperty(line)
		if !ok {
			break
		}
		field := Field{Name: strings.Clone(name)}
		isList := name == "tags" || name == "alias" || strings.Contains(value, "[[")
		for _, item := range strings.FieldsFunc(value, func(r rune) bool { return isList && r == ',' }) {
			field.Values = append(field.Values, strings.Clone(strings.TrimSpace(item)))
		}
		fields = append(fields, field)
	}
	return fields
}

// changeProperty is changeField for a page that starts with properties.
func changeProperty(page string, field Field, ending string) (string, error) {
	value := strings.Join(field.Values, ", ")
	if strings.ContainsAny(value, "\r\n") || strings.ContainsAny(field.Name, " \t\r\n:") {
		return "", fmt.Errorf("%q cannot be a Logseq property, which has a one-word name and a one-line value", field.Name)
	}
	properties, start := pageProperties(page), 0
	at := slices.IndexFunc(properties, func(f Field) bool { return strings.EqualFold(f.Name, field.Name) })
	for i := 0; i < len(properties) && i != at; i++ {
		start = lines.End(page, start)
	}
	end, line := start, field.Name+":: "+value+ending
	if at >= 0 {
		end, line = lines.End(page, start), properties[at].Name+":: "+value+ending
	} else if !strings.HasSuffix(page[:start], "\n") {
		line = ending + line
	}
	if field.Values == nil {
		line = ""
	}
	return page[:start] + line + page[end:], nil
}
