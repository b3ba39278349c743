package grep

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzLinesAreThoseThatThePatternMatches(f *testing.F) {
	const text = "\ufeffThe Kelvin scale\r\n\nПривет, МИР @[`{ az AZ\n- [ ] café\nfoo bar\nlast"
	for _, pattern := range []string{"(?i)kelvin", "(?i)мир", "(?i)@\\[`\\{ AZ az", `^$`, `scale$`, `(?i)- \[ \]`, `foo|LAST`, `(?i)(foo|x)+ b`, `a{0,2}z`, `(?i)é\nfoo`, `^The`} {
		f.Add(pattern, text)
		f.Add(pattern, strings.ReplaceAll(text, "K", "\u212a"))
		f.Add(pattern, strings.ReplaceAll(text, "\n", "\r"))
	}
	f.Fuzz(func(t *testing.T, pattern, content string) {
		var text Text
		p, err := Compile(pattern)
		if err != nil || !text.Set([]byte(content)) {
			return
		}
		if content = strings.TrimPrefix(content, "\ufeff"); !strings.Contains(content, "\n") {
			content = strings.ReplaceAll(content, "\r", "\n")
		}
		var want, got []string
		plain := regexp.MustCompile(pattern)
		for line := range strings.Lines(content) {
			if line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"); plain.MatchString(line) {
				want = append(want, line)
			}
		}
		for line := range p.Lines(t.Context(), &text) {
			got = append(got, string(line.Text))
		}
		require.Equal(t, want, got)
		require.True(t, want == nil || p.MayMatch(text.Filter()))
	})
}

func TestALongLineEndsWithTheCall(t *testing.T) {
	var text Text
	text.Set([]byte(strings.Repeat("a", 16<<20)))
	p, err := Compile(`(a?){1000}\d`)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 10e6)
	defer cancel()
	for range p.Lines(ctx, &text) {
		t.Fatal("nothing matches")
	}
}
