package search

import (
	"slices"
	"strings"
	"sync"
)

// maxQueryWords bounds the work of one search. Later words are ignored.
const maxQueryWords = 256

// stopWords give a question its form but say nothing of its subject. Rarity
// cannot tell: "what" is rare in notes, though every other question has it.
const stopWords = " a about am an and any are as at be been being but by can could did do does for from had has have" +
	" how i if in into is it its me my of on or our s should so t than that the their them then there these they" +
	" this those to was we were what when where which who whom whose why with would you your" +
	" wann warum welche welcher welches wer wie wo" +
	" cuál cuáles cuándo cuántos cuántas cómo dónde qué quién" +
	" combien pourquoi quand quel quelle quelles quels quoi" +
	" где зачем как какая какие каких какое какой каком какую когда кто почему сколько что "

var sortedStopWords = sync.OnceValue(func() []string { return slices.Sorted(strings.FieldsSeq(stopWords)) })

type queryWord struct {
	text     string
	key      uint64
	unspaced bool
	wordForms
}

// parseQuery gives the distinct words of a query, less the stopWords unless it has no others.
func parseQuery(query string, a *analyzer) []queryWord {
	var words, stopped []queryWord
	query, _ = cutAtSpace(query)
	for _, t := range appendTokens(nil, query) {
		text, list := query[t.start:t.end], &words
		if isStopWord(text) {
			list = &stopped
		}
		if !slices.ContainsFunc(*list, func(w queryWord) bool { return w.key == t.key }) {
			forms := a.analyze(text, t.unspaced)
			forms.grams = slices.Clone(forms.grams)
			*list = append(*list, queryWord{text, t.key, t.unspaced, forms})
		}
		if len(words) == maxQueryWords {
			break
		}
	}
	if len(words) == 0 {
		return stopped
	}
	return words
}

func isStopWord(word string) bool {
	acronym := len(word) > 1 && word == strings.ToUpper(word) // IT, WHO
	_, listed := slices.BinarySearch(sortedStopWords(), strings.ToLower(word))
	return listed && !acronym
}
