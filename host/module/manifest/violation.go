package manifest

import (
	"strconv"
	"strings"
)

// Violation shortens a schema error to its cause. The library prefixes each
// step of its descent and quotes the value, however long.
func Violation(err error) string {
	text := strings.TrimPrefix(err.Error(), "validating root: ")
	where := ""
	for strings.HasPrefix(text, "validating ") {
		step, rest, ok := strings.Cut(text, ": ")
		if !ok {
			break
		}
		where, text = strings.TrimPrefix(step, "validating "), rest
	}
	if text = asDemand(text); len(text) > 300 {
		text = strings.ToValidUTF8(text[:150]+"…"+text[len(text)-150:], "")
	}
	if where = strings.TrimPrefix(strings.ReplaceAll(where, "/properties/", "/"), "/"); where != "" {
		return where + ": " + text
	}
	return text
}

// demands words a keyword's bound, which the library prints last, after the marker.
var demands = map[string]struct{ marker, words string }{
	"type":             {", want ", "must be of type _"},
	"enum":             {" any of: ", "must be one of _"},
	"const":            {" does not equal ", "must be _"},
	"multipleOf":       {" multiple of ", "must be a multiple of _"},
	"minimum":          {" than ", "must be at least _"},
	"maximum":          {" than ", "must be at most _"},
	"exclusiveMinimum": {" equal to ", "must be more than _"},
	"exclusiveMaximum": {" equal to ", "must be less than _"},
	"minLength":        {" than ", "must have _ or more characters"},
	"maxLength":        {" than ", "must have _ or fewer characters"},
	"pattern":          {" regular expression ", "must match _"},
	"minItems":         {" than ", "must have _ or more items"},
	"maxItems":         {" than ", "must have _ or fewer items"},
}

// asDemand turns "minimum: 0/1 is less than 1.000000" into "must be at least 1".
func asDemand(cause string) string {
	keyword, _, _ := strings.Cut(cause, ": ")
	demand, known := demands[keyword]
	at := strings.LastIndex(cause, demand.marker)
	if !known || at < 0 {
		return cause
	}
	bound := strings.TrimPrefix(cause[at+len(demand.marker):], "one of ")
	if number, err := strconv.ParseFloat(bound, 64); err == nil {
		bound = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strings.Replace(demand.words, "_", bound, 1)
}
