package frontmatter

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzAChangeIsRefusedOrReadsBack(f *testing.F) {
	f.Add("\ufeff---\r\na: 1 # one\r\nb: |\r\n  # text\r\n\r\n# c\r\nc: [x,\r\n y]\r\n---\r\nbody", "b", "x: y")
	f.Add("---\n{a: 1, b: 2}\n---\n", "a", "\n---\n")
	f.Add("a:: 1\nb:: 2", "c", "3")
	f.Add("---\na: &x 1\nb: *x\n---", "a", "2")
	f.Fuzz(func(t *testing.T, note, name, value string) {
		if !utf8.ValidString(note+" "+name+" "+value) || name == "" || value == "" || strings.TrimSpace(value) != value {
			return
		}
		changed, err := Change(note, Field{name, []string{value}})
		if err != nil || !Find(changed).Exists() {
			return
		}
		require.Equal(t, note[Find(note).Body:], changed[Find(changed).Body:])
		fields, err := Fields(changed)
		require.NoError(t, err)
		values, _ := Values(fields, name)
		require.Contains(t, values, value)
	})
}

func FuzzCondition(f *testing.F) {
	f.Add("rating>=7", "7.0")
	f.Add("last = 2026-01-05", "2026/1/5 10:00")
	f.Fuzz(func(t *testing.T, text, value string) {
		c, err := ParseCondition(text)
		if err != nil {
			return
		}
		fields := []Field{{c.Name, []string{value}}}
		require.False(t, c.Holds(nil))
		require.NotEqual(t, Condition{c.Name, "=", c.value}.Holds(fields), Condition{c.Name, "!=", c.value}.Holds(fields))
	})
}
