package store

import (
	"rockpool/modules/memory/item"
	"rockpool/wit"
)

// rewrite replaces the file with one that lacks some lines, the raw secrets and
// the embeddings. The host copies all other bytes, and they are not indexed again.
func (s *Store) rewrite(without []line) error {
	pieces, lengths, err := s.plan(without)
	if err != nil {
		return err
	}
	entry, err := file.Splice("", pieces, s.seen)
	if err != nil {
		return err
	}
	s.extent, s.seen = extent{}, entry.Stamp
	for i := range s.lines {
		l := &s.lines[i]
		if l.length != lengths[i] {
			l.embeddingAt, l.flags = 0, l.flags&^hasRawSecrets
		}
		l.offset, l.length = s.size, lengths[i]
		s.size += int64(l.length)
	}
	s.drop(without)
	s.noteHeadcount(entry.Stamp, uint64(s.count(isItem)))
	_ = s.takeChecksum(entry.Stamp) // the file is written, whatever becomes of the index
	s.save()
	return nil
}

// plan gives the pieces of the new file, and the new length of each line.
func (s *Store) plan(without []line) (pieces []wit.Piece, lengths []int32, err error) {
	cleaned := map[uint64][]byte{}
	err = s.eachText(s.where(func(l *line) bool { return l.flags&hasRawSecrets != 0 }), func(l line, text string) error {
		if l.embeddingAt > 0 {
			text = text[:l.embeddingAt] + "}\n"
		}
		cleaned[l.serial] = []byte(item.WithoutRawSecrets(text))
		return nil
	})
	ending := []byte("}\n")
	lengths = make([]int32, len(s.lines))
	for i := range s.lines {
		l := &s.lines[i]
		piece := wit.Piece{Offset: l.offset, Length: int64(l.length)}
		switch {
		case len(without) > 0 && without[0].serial == l.serial:
			without = without[1:]
			continue
		case l.flags&hasRawSecrets != 0:
			piece.Length, piece.Bytes = 0, cleaned[l.serial]
		case l.embeddingAt > 0 && len(pieces) < wit.MaxList/2:
			piece.Length, piece.Bytes = int64(l.embeddingAt), ending
		}
		lengths[i] = int32(piece.Length) + int32(len(piece.Bytes))
		if last := len(pieces) - 1; last >= 0 && pieces[last].Bytes == nil && pieces[last].Offset+pieces[last].Length == l.offset {
			pieces[last].Length, pieces[last].Bytes = pieces[last].Length+piece.Length, piece.Bytes
		} else {
			pieces = append(pieces, piece)
		}
	}
	return pieces, lengths, err
}
