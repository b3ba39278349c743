package frontmatter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"rockpool/modules/notes/lines"
)

// Change sets a top-level field, or removes it if it has no values. No other byte changes.
func Change(note string, field Field) (string, error) {
	if lines.CROnly(note) {
		changed, err := Change(lines.WithLF(note), field)
		return lines.Convert(changed, "\r"), err
	}
	block, ending := Find(note), lines.Ending(note)
	if err := Check(note); err != nil {
		return "", fmt.Errorf("the frontmatter is not valid: %w; mend it with an edit first", err)
	}
	if !block.Exists() && len(pageProperties(note[block.Body:])) > 0 {
		page, err := changeProperty(note[block.Body:], field, ending)
		return note[:block.Body] + page, err
	}
	text, err := changeField(note[block.Start:block.End], field, ending)
	if !block.Exists() && text != "" {
		text = "---" + ending + text + "---" + ending
	}
	return note[:block.Start] + text + note[block.End:], err
}

func changeField(text string, field Field, ending string) (string, error) {
	pairs, err := parse(text)
	if err != nil {
		return "", err
	}
	rows := slices.Collect(strings.Lines(text))
	at := slices.IndexFunc(pairs, func(p pair) bool { return p.key.Value == field.Name })
	if at < 0 {
		at = slices.IndexFunc(pairs, func(p pair) bool { return strings.EqualFold(p.key.Value, field.Name) })
	}
	var indent string
	if len(pairs) > 0 {
		indent = strings.Repeat(" ", pairs[0].key.Column-1)
	}
	start, end := len(rows), len(rows)
	head, comment, oldType := indent+scalar(field.Name, "")+":", "", ""
	if at >= 0 {
		field.Name, oldType = pairs[at].key.Value, typeOf(pairs[at].value)
		if start, end = rowsOf(rows, pairs, at); start < end {
			head, comment = splitRow(rows[start], pairs[at])
		}
	}
	var row string
	if len(field.Values) == 1 && oldType != "!!seq" {
		row = head + " " + scalar(field.Values[0], oldType) + comment + ending
	} else if len(field.Values) > 0 {
		row = head + comment + ending
		for _, value := range field.Values {
			row += indent + "  - " + scalar(value, "") + ending
		}
	}
	changed := strings.Join(slices.Replace(rows, start, end, row), "")
	if !changesOnly(pairs, changed, field) {
		return "", fmt.Errorf("the frontmatter is laid out so that %q cannot be changed alone; use an edit", field.Name)
	}
	return changed, nil
}

// rowsOf finds the rows of a field, less the blank lines and comments after it.
func rowsOf(rows []string, pairs []pair, at int) (start, end int) {
	const firstLine = 2
	start, end = min(pairs[at].key.Line-firstLine, len(rows)), len(rows)
	if at+1 < len(pairs) {
		end = min(pairs[at+1].key.Line-firstLine, end)
	}
	last := pairs[at].value
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	for ; end > start+1; end-- {
		row := strings.TrimSpace(rows[end-1])
		inValue := rows[end-1][0] != '#' && last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && strings.Contains(last.Value, row)
		if row != "" && (row[0] != '#' || inValue) {
			break
		}
	}
	return start, end
}

// splitRow returns a field's first row as far as the colon, and the comment at its end.
func splitRow(row string, p pair) (head, comment string) {
	row = strings.TrimRight(row, "\r\n")
	keyEnd := min(p.key.Column-1+len(p.key.Value), len(row))
	head = row[:keyEnd+strings.IndexByte(row[keyEnd:], ':')+1]
	if text := strings.TrimSpace(cmp.Or(p.value.LineComment, p.key.LineComment)); text != "" {
		if at := strings.LastIndex(row, text); at >= 0 {
			comment = row[len(strings.TrimRight(row[:at], " \t")):]
		}
	}
	return head, comment
}

func typeOf(value *yaml.Node) string { return strings.Replace(value.ShortTag(), "!!float", "!!int", 1) }

// scalar writes text so that YAML reads it back as that text. Only in place of a number,
// date or flag is another one left bare, since editors give each field a type.
func scalar(text, oldType string) string {
	pairs, _ := parse("k: " + text)
	if len(pairs) != 1 || pairs[0].value.Value != text || pairs[0].value.Style != 0 || text == "" {
		return strconv.Quote(text)
	}
	// Older YAML also has these flags, and numbers in base 60.
	ambiguous := slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "="}, strings.ToLower(text)) || strings.Trim(text, "0123456789:_.+-") == ""
	if newType := typeOf(pairs[0].value); newType == "!!str" && !ambiguous || newType == oldType && newType != "!!str" && newType != "!!null" {
		return text
	}
	return strconv.Quote(text)
}

// changesOnly reads changed YAML back, to see that it has the field as asked and the others as before.
func changesOnly(before []pair, changed string, field Field) bool {
	after, err := parse(changed)
	isField := func(p pair) bool { return p.key.Value == field.Name }
	var values []string
	if at := slices.IndexFunc(after, isField); at >= 0 {
		values = scalars(after[at].value)
	}
	wanted := slices.DeleteFunc(slices.Clone(field.Values), func(value string) bool { return value == "" })
	others := func(pairs []pair) []Field { return flatten("", slices.DeleteFunc(slices.Clone(pairs), isField)) }
	return err == nil && slices.Equal(values, wanted) &&
		slices.EqualFunc(others(before), others(after), func(a, b Field) bool { return a.Name == b.Name && slices.Equal(a.Values, b.Values) })
}
