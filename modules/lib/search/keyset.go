package search

// A keySet numbers hashes in the order in which they come. The hash table is our own:
// "First indexing of OpenClaw's docs" takes 1.0 s of processor time with it, and 1.5 s with a Go map.
type keySet struct {
	keys    []uint64
	buckets []uint32 // open addressing: an id plus one
}

// id gives the id of key, which is len(s.keys) before the call if key is new.
func (s *keySet) id(key uint64) uint32 {
	if 2*len(s.keys) >= len(s.buckets) {
		s.grow()
	}
	bucket := s.bucket(key)
	if *bucket == 0 {
		s.keys = append(s.keys, key)
		*bucket = uint32(len(s.keys))
	}
	return *bucket - 1
}

// bucket is where key is, or would go. The set must not be empty.
func (s *keySet) bucket(key uint64) *uint32 {
	for at := key; ; at++ {
		if bucket := &s.buckets[at&uint64(len(s.buckets)-1)]; *bucket == 0 || s.keys[*bucket-1] == key {
			return bucket
		}
	}
}

func (s *keySet) grow() {
	s.buckets = make([]uint32, max(256, 4*len(s.buckets)))
	for id, key := range s.keys {
		*s.bucket(key) = uint32(id + 1)
	}
}
