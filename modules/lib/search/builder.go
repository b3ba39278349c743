package search

// A builder gathers documents for the next segment.
type builder struct {
	analyzer     analyzer
	ids          []uint64
	lengths      []uint32
	words, forms tableBuilder
	latest       []uint32 // for each word, its latest posting plus one
	tokens       []token
}

func (b *builder) add(id uint64, fields []Field) {
	document, firstPosting, length := uint32(len(b.ids)), uint32(len(b.words.entries)), 0
	for _, field := range fields {
		weight := uint32(min(max(field.Weight, 1), maxCount))
		for rest := field.Text; rest != ""; {
			var text string
			text, rest = cutAtSpace(rest)
			b.tokens = appendTokens(b.tokens[:0], text)
			length += len(b.tokens)
			for _, t := range b.tokens {
				word := b.words.id(t.key)
				if int(word) == len(b.latest) {
					b.addForms(word, t, text)
				}
				if latest := b.latest[word]; latest > firstPosting {
					posting := &b.words.entries[latest-1]
					*posting = newEntry(document, min(posting.count()+weight, maxCount))
				} else {
					b.words.add(word, newEntry(document, weight))
					b.latest[word] = uint32(len(b.words.entries))
				}
			}
		}
	}
	b.ids, b.lengths = append(b.ids, id), append(b.lengths, uint32(length))
}

// cutAtSpace takes a long text in parts, so that its tokens are never all held.
func cutAtSpace(text string) (part, rest string) {
	for at := 1 << 16; at < len(text); at++ {
		if text[at] == ' ' || text[at] == '\n' {
			return text[:at], text[at:]
		}
	}
	return text, ""
}

// addForms records the stem and grams of a word that is new to this segment.
func (b *builder) addForms(word uint32, t token, text string) {
	b.latest = append(b.latest, 0)
	e := b.analyzer.analyze(text[t.start:t.end], t.unspaced)
	ofWord := newEntry(word, uint32(len(e.grams)))
	if e.stem != t.key {
		b.forms.add(b.forms.id(e.stem), ofWord)
	}
	for _, alias := range e.aliases {
		b.forms.add(b.forms.id(alias), ofWord)
	}
	for _, gram := range e.grams {
		b.forms.add(b.forms.id(gram), ofWord)
	}
}

func (b *builder) size() int { return len(b.ids) + len(b.words.entries) + len(b.forms.entries) }

// finish turns what was gathered into a segment, and starts afresh.
func (b *builder) finish() *segment {
	words, positions := b.words.table()
	for i, e := range b.forms.entries {
		b.forms.entries[i] = newEntry(positions[e.number()], e.count())
	}
	forms, _ := b.forms.table()
	s := newSegment(b.ids, b.lengths, &words, &forms)

	b.ids, b.lengths, b.latest = b.ids[:0], b.lengths[:0], b.latest[:0]
	b.words.reset()
	b.forms.reset()
	return s
}
