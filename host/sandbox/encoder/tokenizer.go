package encoder

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

// A tokenizer is a WordPiece or a Unigram vocabulary. Text that looks like a special token, such as [SEP], stays text.
type tokenizer struct {
	ids map[string]int32
	// scores are a Unigram vocabulary's log probabilities, by id.
	scores []float64
	// longest is the size of the longest piece.
	longest              int
	first, last, unknown int32
	// commonest is where a WordPiece vocabulary's words start, in order of frequency. Single characters come before.
	commonest int32
}

func newTokenizer(file string, words int) (*tokenizer, error) {
	t, model := &tokenizer{ids: make(map[string]int32, words)}, gjson.Get(file, "model")
	add := func(piece string, id int64) bool {
		t.ids[piece], t.longest = int32(id), max(t.longest, len(piece))
		return id >= 0 && id < int64(words)
	}
	special, valid := []string{"[CLS]", "[SEP]", "[UNK]"}, strings.HasSuffix(strings.TrimSpace(file[model.Index+len(model.Raw):]), "}")
	if vocabulary := model.Get("vocab"); vocabulary.IsArray() {
		special = []string{"<s>", "</s>", "<unk>"}
		for i, entry := range vocabulary.All() {
			valid, t.scores = valid && add(entry.Get("0").Str, i.Int()), append(t.scores, entry.Get("1").Num)
		}
	} else {
		for piece, id := range vocabulary.All() {
			valid = valid && add(piece.Str, id.Int())
		}
	}
	t.commonest = t.ids["the"]
	for i, id := range []*int32{&t.first, &t.last, &t.unknown} {
		var ok bool
		*id, ok = t.ids[special[i]]
		valid = valid && ok
		delete(t.ids, special[i])
	}
	if !valid {
		return nil, errors.New("it is cut short, or not this model's WordPiece or Unigram vocabulary")
	}
	return t, nil
}

// tokenize gives the ids of a text's pieces, and how many of its characters the vocabulary lacks.
func (t *tokenizer) tokenize(text string) (ids []int32, unknown int) {
	split, spell := splitAsBERT, t.longestPieces
	if t.scores != nil {
		split, spell = splitAsSentencePiece, t.likeliestPieces
	}
	for _, word := range split(text) {
		pieces, lacking := spell(word)
		ids, unknown = append(ids, pieces...), unknown+lacking
	}
	return ids, unknown
}

// splitAsBERT gives words in lower case without accents. A Han character or a punctuation mark is a word.
func splitAsBERT(text string) []string {
	var spaced strings.Builder
	for _, r := range norm.NFD.String(text) {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			spaced.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || r >= 0x3400 && unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// longestPieces is WordPiece: the longest piece that fits, again and again. A word that cannot be spelt so is unknown.
func (t *tokenizer) longestPieces(word string) (ids []int32, unknown int) {
	letters := utf8.RuneCountInString(word)
	for rest, prefix := word, ""; rest != ""; prefix = "##" {
		id, end, ok := int32(0), min(len(rest), t.longest)+1, false
		for !ok {
			if end--; end == 0 || letters > 100 {
				return []int32{t.unknown}, letters
			}
			id, ok = t.ids[prefix+rest[:end]]
		}
		ids, rest = append(ids, id), rest[end:]
	}
	return ids, 0
}

// splitAsSentencePiece gives words in their compatibility form, each after the sign for a space.
func splitAsSentencePiece(text string) []string {
	words := strings.Fields(norm.NFKC.String(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("\t\n\f\r\u200b\u200c\u200d\u200e\u200f\ufeff\ufffd▁", r):
			return ' '
		case r > 0 && r < ' ' || r == 0x7f:
			return -1
		}
		return r
	}, text)))
	for i := range words {
		words[i] = "▁" + words[i]
	}
	return words
}

// likeliestPieces is Unigram: of all ways to spell a word, the one with the highest sum of scores.
func (t *tokenizer) likeliestPieces(word string) (ids []int32, unknown int) {
	const unknownScore = -100
	type step struct {
		score float64
		from  int
		id    int32
	}
	best := slices.Repeat([]step{{score: math.Inf(-1)}}, len(word)+1) // by where the last piece ends
	best[0].score = 0
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; score > best[end].score {
			best[end] = step{score, start, id}
		}
	}
	for start, r := range word {
		offer(start, start+utf8.RuneLen(r), t.unknown, unknownScore)
		for end := start + 1; end <= min(len(word), start+t.longest); end++ {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if id, ok := t.ids[word[start:end]]; ok {
				offer(start, end, id, t.scores[id])
			}
		}
	}
	for end := len(word); end > 0; end = best[end].from {
		if ids = append(ids, best[end].id); best[end].id == t.unknown {
			unknown++
		}
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int32) bool { return a == t.unknown && b == a }), unknown
}
