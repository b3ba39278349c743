package jsontext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDepthLimit(t *testing.T) {
	nested := func(depth int) []byte {
		return []byte(`{"[[\"[":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}")
	}
	assert.True(t, IsObject(nested(MaxDepth)))
	assert.False(t, IsObject(nested(MaxDepth+1)))
}

// What passes here is encoded by encoding/json, which must not refuse it.
func FuzzIsObject(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e3,"\u00e9\\",null]} `, `{"a":01}`, `{"a":"` + "\x01" + `"}`, `{}{}`, `[]`, "{\"\xff\":1}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if Depth(text) <= MaxDepth {
			require.Equal(t, json.Valid(text) && text[0] == '{' && utf8.Valid(text), IsObject(text))
		}
	})
}
