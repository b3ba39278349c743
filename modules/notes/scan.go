package main

import (
	"math/bits"
	"unicode/utf8"
	"unsafe"
)

// Go's own scans go a byte at a time in Wasm, and each turn of a loop is dear
// there. These take a block a turn: "Read 500 KB" takes 3.0 ms with them, and 4.6 ms without.
type block [4]uint64

const (
	blockSize = int(unsafe.Sizeof(block{}))

	ones = 0x0101010101010101
	low  = 0x7f7f7f7f7f7f7f7f
	high = 0x8080808080808080
)

// blockAt needs no alignment on any processor that Rockpool runs on.
func blockAt(content []byte, at int) *block {
	return (*block)(unsafe.Pointer((*[blockSize]byte)(content[at:])))
}

// zeros sets the top bit of each byte that is zero.
func zeros(x uint64) uint64 { return ^((x&low + low) | x | low) }

// countByte is bytes.Count.
func countByte(content []byte, c byte) (n int) {
	at, wanted := 0, ones*uint64(c)
	for ; at+blockSize <= len(content); at += blockSize {
		b := blockAt(content, at)
		n += bits.OnesCount64(zeros(b[0]^wanted) | zeros(b[1]^wanted)>>1 | zeros(b[2]^wanted)>>2 | zeros(b[3]^wanted)>>3)
	}
	for _, b := range content[at:] {
		if b == c {
			n++
		}
	}
	return n
}

// isText reports whether content is UTF-8 with no NUL.
func isText(content []byte) bool {
	for at := 0; at < len(content); {
		if at+blockSize <= len(content) {
			// Taking one from each byte sets the top bit of a NUL.
			if b := blockAt(content, at); (b[0]|b[1]|b[2]|b[3]|(b[0]-ones)|(b[1]-ones)|(b[2]-ones)|(b[3]-ones))&high == 0 {
				at += blockSize
				continue
			}
		}
		part := content[at:charStart(content, min(at+4*blockSize, len(content)))]
		if !utf8.Valid(part) || countByte(part, 0) > 0 {
			return false
		}
		at += len(part)
	}
	return true
}
