package grep

import "slices"

// Filter has a bit for the hash of each three bytes of a folded text. It can rule the text out without reading it.
type Filter []uint64

// Filter takes a quarter of the text's size, and at most 16 KiB.
func (t *Text) Filter() Filter {
	f := make(Filter, min(len(t.folded)/32+1, 2048))
	var last uint32
	for _, c := range t.folded {
		last = last<<8 | uint32(c)
		bit := f.bit(last)
		f[bit/64] |= 1 << (bit % 64)
	}
	return f
}

func (f Filter) bit(last uint32) uint64 {
	return uint64((last<<8)*0x9e3779b1) * uint64(len(f)*64) >> 32
}

// MayMatch is false only if the filter's text has no line that matches.
func (p *Pattern) MayMatch(f Filter) bool {
	return p.words == nil || slices.ContainsFunc(p.words, func(word []byte) bool {
		var last uint32
		for i, c := range word {
			last = last<<8 | uint32(c)
			if bit := f.bit(last); i >= 2 && f[bit/64]&(1<<(bit%64)) == 0 {
				return false
			}
		}
		return true
	})
}
