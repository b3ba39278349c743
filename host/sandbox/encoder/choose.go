package encoder

import (
	"math"
	"strings"
	"unicode"
)

// A text goes to the first model unless another is clearly better: by this factor, and by this many nats.
const laterModelFactor, laterModelMargin = 1.05, 6

// choose picks the model whose vocabulary finds a text's words likeliest, which tells the language well enough.
func choose(models []model, text string) (chosen int, parsed *parsedModel, err error) {
	words := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return ' '
	}, text[:min(len(text), 2048)])
	lowest := math.Inf(1)
	for i, load := range models {
		m, err := load()
		if err != nil {
			return 0, nil, err
		}
		surprise := m.surprise(words)
		if i > 0 {
			surprise = surprise*laterModelFactor + laterModelMargin
		}
		if i == 0 || surprise < lowest {
			chosen, parsed, lowest = i, m, surprise
		}
	}
	return chosen, parsed, nil
}

// surprise is how unlikely a vocabulary finds a text, in nats. A WordPiece one has only an order, so Zipf's law stands in.
func (t *tokenizer) surprise(text string) float64 {
	const unknownCharacter, rankOfCharacter = 12, 1000
	ids, unknown := t.tokenize(text)
	sum := float64(unknown * unknownCharacter)
	for _, id := range ids {
		switch {
		case t.scores != nil:
			sum -= t.scores[id]
		case id < t.commonest:
			sum += math.Log(10 * rankOfCharacter)
		default:
			sum += math.Log(10 * float64(id-t.commonest+3))
		}
	}
	return sum
}
