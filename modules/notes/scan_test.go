package main

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzScans(f *testing.F) {
	f.Add([]byte("a\nb\x00\x80\x8a\n\n\n\x01\x0b"), byte('\n'))
	for _, odd := range []string{"", "\x00", "\xe8\xaa", "🎉", "\x80\x80\x80\x80\x80"} {
		for before := 120; before < 135; before++ {
			f.Add([]byte("é"+strings.Repeat("\n", before)+odd+strings.Repeat("a", 70)), byte('\n'))
		}
	}
	f.Fuzz(func(t *testing.T, content []byte, c byte) {
		require.Equal(t, bytes.Count(content, []byte{c}), countByte(content, c))
		require.Equal(t, utf8.Valid(content) && !bytes.Contains(content, []byte{0}), isText(content))
	})
}
