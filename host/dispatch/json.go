package dispatch

import (
	"fmt"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// maxDepth keeps validators off a deep stack: ours, and those of clients, some of which end the session.
const maxDepth = 100

var errNotObject = fmt.Errorf("one JSON object in UTF-8, nested no deeper than %d levels", maxDepth)

// IsObject reports whether text is a JSON object that is safe to hand to a parser.
func IsObject(text []byte) bool {
	return len(text) > 0 && text[0] == '{' && isShallow(text) && gjson.ValidBytes(text) && utf8.Valid(text)
}

func isShallow(text []byte) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '{', '[':
			depth++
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
	return depth <= maxDepth
}
