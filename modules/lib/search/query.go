package search

import (
	"slices"
	"strings"
	"sync"
)

// maxQueryWords bounds the work of one search. Later words are ignored.
const maxQueryWords = 256

// fillers give a question its form but say nothing of its subject. Rarity
// cannot tell: "what" is rare in notes, though every other question has it.
const fillers = " a about am an and any are as at be been being but by can could did do does for from had has have" +
	" how i if in into is it its me my of on or our s should so t than that the their them then there these they" +
	" this those to was we were what when where which who whom whose why with would you your" +
	" wann warum welche welcher welches wer wie wo" +
	" cuál cuáles cuándo cuántos cuántas cómo dónde qué quién" +
	" combien pourquoi quand quel quelle quelles quels quoi" +
	" где зачем как какая какие каких какое какой каком какую когда кто почему сколько что "

var sortedFillers = sync.OnceValue(func() []string { return slices.Sorted(strings.FieldsSeq(fillers)) })

type queryWord struct {
	text     string
	key      uint64
	unspaced bool
	embedding
}

// parseQuery gives the distinct words of a query, less the fillers unless it has no others.
func parseQuery(query string, e *embedder) []queryWord {
	var words, filling []queryWord
	query, _ = cutAtSpace(query)
	for _, t := range appendTokens(nil, query) {
		text, list := query[t.start:t.end], &words
		if isFiller(text) {
			list = &filling
		}
		if !slices.ContainsFunc(*list, func(w queryWord) bool { return w.key == t.key }) {
			embedded := e.embed(text, t.unspaced)
			embedded.grams = slices.Clone(embedded.grams)
			*list = append(*list, queryWord{text, t.key, t.unspaced, embedded})
		}
		if len(words) == maxQueryWords {
			break
		}
	}
	if len(words) == 0 {
		return filling
	}
	return words
}

func isFiller(word string) bool {
	acronym := len(word) > 1 && word == strings.ToUpper(word) // IT, WHO
	_, listed := slices.BinarySearch(sortedFillers(), strings.ToLower(word))
	return listed && !acronym
}
