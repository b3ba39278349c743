package search

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// inventedTexts makes texts whose words are as unevenly
// common as those of a real language.
func inventedTexts(count, length int) []string {
	random := rand.New(rand.NewPCG(1, uint64(length)))
	rank := rand.NewZipf(random, 1.15, 8, 60_000)
	texts := make([]string, count)
	for i := range texts {
		var text strings.Builder
		for text.Len() < length {
			for n := rank.Uint64() + 60; n > 0; n /= 60 {
				text.WriteString(string("tnsrlcdmpkgb"[n%60/5]) + string("aeiou"[n%5]))
			}
			text.WriteByte(' ')
		}
		texts[i] = text.String()
	}
	return texts
}

func BenchmarkIndex5000(b *testing.B) {
	texts := inventedTexts(5000, 300)
	b.SetBytes(5000 * 300)
	for b.Loop() {
		indexOf(texts...).flush()
	}
}

func BenchmarkSearch50000(b *testing.B) {
	x, queries := indexOf(inventedTexts(50_000, 300)...), inventedTexts(100, 40)
	x.flush()
	for i := 0; b.Loop(); i++ {
		x.Search(queries[i%len(queries)], 5, nil)
	}
}
