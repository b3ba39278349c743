// Package store keeps items in a JSONL file, and an index of them in a cache.
//
// The file is the only truth. The cache can vanish, be damaged or refuse a
// write at any time, which costs time and nothing else. One lock, the file's,
// guards both; a reader takes it only when the file has changed.
package store

import (
	"errors"
	"time"

	"rockpool/modules/lib/search"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// The grants, by their names in module.json.
const (
	file  sdk.Folder   = "store"
	cache search.Cache = "index"
)

// A Store is what one module instance remembers of the file between calls.
type Store struct {
	dims  int
	index *search.Index
	lineTable
	// syncedStamp is the stamp of the file when it was last synced.
	syncedStamp uint64
	// unsaved counts the lines that the index has gained since it was saved.
	unsaved int
	// stale is set while the cache may hold items that the file does not.
	stale bool
}

// New makes a store. It touches nothing until it is used.
func New(dims int) *Store { return &Store{dims: dims, index: search.New(dims)} }

var errChanged = wit.Changed.Errorf("another program keeps changing the memory store; try again")

// reading is synced for work that changes nothing. It locks only if the file has changed.
func (s *Store) reading(call *sdk.Call, read func() error) error {
	if entry, _ := file.Stat(""); s.matches(entry) {
		if err := read(); !wit.Changed.Is(err) {
			return err
		}
	}
	_ = file.Lock("", false) // without the lock, as in a read-only folder, a read still notices a change
	return s.synced(call, read)
}

// synced runs work on a table that matches the file, and again if a program
// that takes no lock changed the file meanwhile.
func (s *Store) synced(call *sdk.Call, work func() error) error {
	for range 3 {
		err := s.sync(call)
		if err == nil {
			err = work()
		}
		if !wit.Changed.Is(err) {
			return err
		}
	}
	return errChanged
}

// ErrOutOfTime stops a long job while it can still say how far it got.
var ErrOutOfTime = errors.New("out of time")

// CheckTime returns ErrOutOfTime near the call's deadline.
func CheckTime(call *sdk.Call) error {
	if time.Until(call.Deadline) < 8*time.Second {
		return ErrOutOfTime
	}
	return nil
}
