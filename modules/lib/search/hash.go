package search

import "encoding/binary"

const (
	hashSeed = 0x243F6A8885A308D3
	golden   = 0x9E3779B97F4A7C15
)

func hashRune(hash uint64, r rune) uint64 { return (hash ^ hash>>29 ^ uint64(r)) * golden }

// mix spreads a hash evenly, which tables rely on to find a key at once.
func mix(hash uint64) uint64 {
	hash = (hash ^ hash>>32) * golden
	return hash ^ hash>>29
}

func keyOf(word string) uint64 {
	hash := uint64(hashSeed)
	for _, r := range word {
		hash = hashRune(hash, r)
	}
	return mix(hash)
}

func hashRunes(hash uint64, runes []rune) uint64 {
	for _, r := range runes {
		hash = hashRune(hash, r)
	}
	return hash
}

// checksum finds damage. It takes eight bytes a step, because Wasm has no CRC
// instruction and the library's tables would be built at each start.
func checksum(data []byte) uint64 {
	sum := mix(hashSeed + uint64(len(data)))
	whole := len(data) &^ 7
	for _, word := range view[uint64](data[:whole]) {
		sum = (sum ^ sum>>29 ^ word) * golden
	}
	var rest [8]byte
	copy(rest[:], data[whole:])
	return mix(sum ^ binary.LittleEndian.Uint64(rest[:]))
}
