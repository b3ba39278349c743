package jsonout

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestObject(t *testing.T) {
	inner := Object(nil).Int("n", -1)
	got := Object(nil).Text("a", "<é>").Text("none", "").Bool("b", false).List("c", []string{"x", "y"}).
		Object("d", inner).Object("none", nil).Objects("e", []Object{inner, nil}).Objects("f", nil).JSON()
	assert.Equal(t, `{"a":"<é>","b":false,"c":["x","y"],"d":{"n":-1},"e":[{"n":-1},{}],"f":[]}`, string(got))
}

func FuzzAppendString(f *testing.F) {
	for _, odd := range []string{"", `"`, `\`, "\n\r\t\x00\x1f", "é語🎉", "\xff", "\xe8\xaa\"", "\u2028"} {
		for before := range 10 {
			f.Add(strings.Repeat("a", before) + odd + "0123456789" + odd)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var back string
		quoted := AppendString(nil, text)
		require.True(t, utf8.Valid(quoted))
		require.NoError(t, json.Unmarshal(quoted, &back))
		require.Equal(t, strings.ToValidUTF8(text, "\uFFFD"), back)
	})
}
