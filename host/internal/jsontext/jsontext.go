// Package jsontext checks JSON from outside before a parser or a validator gets it, and writes JSON that cannot fail.
package jsontext

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// MaxDepth keeps validators off a deep stack: ours, and those of clients, some of which end the session.
const MaxDepth = 100

// ErrNotObject says what [IsObject] wants. It finishes "must be" and "is not".
var ErrNotObject = fmt.Errorf("one JSON object in UTF-8, nested no deeper than %d levels", MaxDepth)

// IsObject reports whether text is a JSON object that is safe to parse.
func IsObject(text []byte) bool {
	return len(text) > 0 && text[0] == '{' && Depth(text) <= MaxDepth && gjson.ValidBytes(text) && utf8.Valid(text)
}

// Depth is how deeply text nests its objects and arrays. The text need not be valid.
func Depth(text []byte) (deepest int) {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return deepest
}

// Of spells a value that has only JSON's own types. It leaves <, > and & as they are, for people and plugins that take it as plain text.
func Of(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// Strings are the items of a list, as text. Any other value counts as a list of one.
func Strings(list gjson.Result) (texts []string) {
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}
