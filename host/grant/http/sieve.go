package http

import "encoding/binary"

const pieceSize = 8

// sieve tells in one pass that data holds none of many texts. It knows every piece of each text, and samples
// the data so often that a sample must fall inside any of them. The host's part in a request for 500 KB
// takes 0.25 ms with it and 1.5 ms without.
type sieve struct {
	pieces map[uint64]bool
	// hashes spare most samples the map.
	hashes [1 << 16]bool
	step   int
}

func hash(piece uint64) uint16 { return uint16(piece * 0x9e3779b97f4a7c15 >> 48) }

// add ignores a text that is shorter than pieceSize.
func (s *sieve) add(text []byte) {
	count := len(text) - pieceSize + 1
	if count < 1 {
		return
	} else if s.pieces == nil {
		s.pieces, s.step = map[uint64]bool{}, count
	}
	s.step = min(s.step, count)
	for i := range count {
		piece := binary.LittleEndian.Uint64(text[i:])
		s.pieces[piece], s.hashes[hash(piece)] = true, true
	}
}

func (s *sieve) mayHold(data []byte) bool {
	for i := 0; s.pieces != nil && i+pieceSize <= len(data); i += s.step {
		if piece := binary.LittleEndian.Uint64(data[i:]); s.hashes[hash(piece)] && s.pieces[piece] {
			return true
		}
	}
	return false
}
