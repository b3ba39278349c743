package search

import (
	"math"
	"slices"
	"unsafe"
)

// An entry is a number of 24 bits with a count of 8.
type entry uint32

const maxCount = math.MaxUint8

func newEntry(number, count uint32) entry { return entry(number<<8 | count) }
func (e entry) number() uint32            { return uint32(e >> 8) }
func (e entry) count() uint32             { return uint32(e & maxCount) }

// A table maps hashes to lists of entries. Its arrays are a segment's bytes.
type table struct {
	keys    []uint64 // ascending
	slots   []uint32 // for each even share of the hashes, its first key
	starts  []uint32 // for each key, its first entry; then the end
	entries []entry
}

func slotCount(keys int) int { return keys/2 + 1 }

func (t *table) slot(key uint64) int { return int((key >> 32) * uint64(len(t.slots)) >> 32) }

func (t *table) list(i int) []entry { return t.entries[t.starts[i]:t.starts[i+1]] }

// find gives the position of key, or -1.
func (t *table) find(key uint64) int {
	for i := int(t.slots[t.slot(key)]); i < len(t.keys) && t.keys[i] <= key; i++ {
		if t.keys[i] == key {
			return i
		}
	}
	return -1
}

func (t *table) lookUp(key uint64) []entry {
	if i := t.find(key); i >= 0 {
		return t.list(i)
	}
	return nil
}

func (t *table) fillSlots() {
	for _, key := range t.keys {
		if next := t.slot(key) + 1; next < len(t.slots) {
			t.slots[next]++
		}
	}
	runningTotal(t.slots)
}

// sound reports whether every list is in bounds, with numbers below limit and
// counts of at least least.
func (t *table) sound(limit int, least uint32) bool {
	previous := uint32(0)
	for _, start := range t.starts {
		if start < previous {
			return false
		}
		previous = start
	}
	for _, e := range t.entries {
		if int(e.number()) >= limit || e.count() < least {
			return false
		}
	}
	return int(previous) == len(t.entries)
}

// A draft is a table that is still being filled. Keys get ids as they come.
type draft struct {
	keys    []uint64
	buckets []uint32 // open addressing: an id plus one
	owners  []uint32 // for each entry, the id of its key
	entries []entry
}

// id gives the id of key, which is len(d.keys) before the call if key is new.
func (d *draft) id(key uint64) uint32 {
	if 2*len(d.keys) >= len(d.buckets) {
		d.grow()
	}
	mask := uint64(len(d.buckets) - 1)
	for at := key & mask; ; at = (at + 1) & mask {
		id := d.buckets[at]
		if id == 0 {
			d.keys = append(d.keys, key)
			d.buckets[at] = uint32(len(d.keys))
			return uint32(len(d.keys) - 1)
		}
		if d.keys[id-1] == key {
			return id - 1
		}
	}
}

func (d *draft) grow() {
	keys := d.keys
	d.keys, d.buckets = d.keys[:0], make([]uint32, max(256, 4*len(d.buckets)))
	for _, key := range keys {
		d.id(key)
	}
}

func (d *draft) add(id uint32, e entry) {
	d.owners = append(d.owners, id)
	d.entries = append(d.entries, e)
}

// fill sorts the draft into t, and gives the position there of each id.
func (d *draft) fill(t *table) (positions []uint32) {
	// Hashes are spread evenly, so counting them into slots nearly sorts them.
	for _, key := range d.keys {
		t.slots[t.slot(key)]++
	}
	runningTotal(t.slots)
	for _, key := range d.keys {
		slot := &t.slots[t.slot(key)]
		*slot--
		t.keys[*slot] = key
	}
	end := uint32(len(t.keys))
	for _, start := range slices.Backward(t.slots) {
		if end-start > 1 {
			slices.Sort(t.keys[start:end])
		}
		end = start
	}

	positions = make([]uint32, len(d.keys))
	for id, key := range d.keys {
		positions[id] = uint32(t.find(key))
	}
	for _, id := range d.owners {
		t.starts[positions[id]]++
	}
	runningTotal(t.starts)
	for i := len(d.entries) - 1; i >= 0; i-- {
		start := &t.starts[positions[d.owners[i]]]
		*start--
		t.entries[*start] = d.entries[i]
	}
	return positions
}

func (d *draft) reset() {
	clear(d.buckets)
	d.keys, d.owners, d.entries = d.keys[:0], d.owners[:0], d.entries[:0]
}

func runningTotal(counts []uint32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// view shows bytes as numbers without copying them. Wasm and every supported
// processor are little-endian.
func view[T ~uint32 | ~uint64](data []byte) []T {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(T(0)))) //nolint:gosec // plain numbers, within data
}
