package frontmatter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Condition is a test of one field, such as "rating>=7", "status=draft" or "author".
type Condition struct {
	Name            string
	operator, value string
}

// operators has each before those that it starts with.
var operators = []string{">=", "<=", "!=", "==", "=", ">", "<", ": "}

// ParseCondition reads a field's name, alone or with an operator and a value.
func ParseCondition(text string) (Condition, error) {
	c := Condition{Name: strings.TrimSpace(text)}
	for at := range text {
		if i := slices.IndexFunc(operators, func(o string) bool { return strings.HasPrefix(text[at:], o) }); i >= 0 {
			c = Condition{strings.TrimSpace(text[:at]), operators[i], plain(text[at+len(operators[i]):])}
			break
		}
	}
	ordered := strings.ContainsAny(c.operator, "<>")
	if c.Name == "" || ordered && c.value == "" || strings.IndexAny(c.value, "<>=") == 0 {
		return c, fmt.Errorf(`%q is not a test of a field; write it as "author", "status=draft" or "rating>=7"`, text)
	}
	return c, nil
}

// Holds reports whether the fields pass the test. A note that lacks the field never does.
func (c Condition) Holds(fields []Field) bool {
	values, found := Values(fields, c.Name)
	if !found || c.operator == "" {
		return found
	}
	if len(values) == 0 && !strings.ContainsAny(c.operator, "<>") {
		values = []string{""}
	}
	some := slices.ContainsFunc(values, func(value string) bool {
		order, ok := compare(plain(value), c.value)
		switch c.operator {
		case ">":
			return ok && order > 0
		case ">=":
			return ok && order >= 0
		case "<":
			return ok && order < 0
		case "<=":
			return ok && order <= 0
		}
		return ok && order == 0
	})
	return some != (c.operator == "!=")
}

// plain drops what does not tell two values apart: case, quotes, and a link's brackets and label.
func plain(value string) string {
	value = strings.Trim(strings.TrimSpace(value), `"'`)
	if inner, ok := strings.CutPrefix(value, "[["); ok && strings.HasSuffix(inner, "]]") {
		value, _, _ = strings.Cut(strings.TrimSuffix(inner, "]]"), "|")
	}
	return strings.ToLower(norm.NFC.String(value))
}

// compare orders a value as the kind of thing that wanted is: a number, a date or text.
func compare(value, wanted string) (order int, ok bool) {
	if value == wanted {
		return 0, true
	}
	if b, ok := parseNumber(wanted); ok {
		a, ok := parseNumber(value)
		if !ok && len(wanted) == len("2026") { // a year stands for all of its days
			date, isDate := ParseTime(value)
			a, ok = float64(date.Year()), isDate
		}
		return cmp.Compare(a, b), ok
	}
	if b, ok := ParseTime(wanted); ok {
		a, ok := ParseTime(value)
		if !strings.Contains(wanted, ":") { // a day stands for all of its times
			return strings.Compare(a.Format(time.DateOnly), b.Format(time.DateOnly)), ok
		}
		return a.Compare(b), ok
	}
	return strings.Compare(value, wanted), true
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && strings.Trim(text, "0123456789.+-") == ""
}

// ParseTime reads a date with the year first, and perhaps a time, which is UTC unless it has a zone.
func ParseTime(text string) (time.Time, bool) {
	date, clock, _ := strings.Cut(strings.Replace(strings.ToUpper(text), "T", " ", 1), " ")
	text = strings.NewReplacer("/", "-", ".", "-").Replace(date) + " " + strings.ReplaceAll(clock, " ", "")
	for _, layout := range []string{"", "15:04", "15:04:05", "15:04Z07:00", "15:04:05Z07:00", "15:04:05Z0700"} {
		if t, err := time.Parse("2006-1-2 "+layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
