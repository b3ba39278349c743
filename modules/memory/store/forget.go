package store

import (
	"fmt"
	"slices"
	"strings"

	"rockpool/modules/memory/item"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// Forget deletes the item that has this id, or else the only one whose id starts
// so. It gives the whole id, or "" if there is no such item.
func (s *Store) Forget(call *sdk.Call, id string) (forgotten string, err error) {
	if entry, err := file.Stat(""); entry == nil {
		return "", err
	}
	if err := file.Lock("", false); err != nil {
		return "", err
	}
	err = s.synced(call, func() error {
		if forgotten, err = s.complete(id); err != nil || forgotten == "" {
			return err
		}
		lines := s.withID(forgotten)
		var digests []uint64
		err := s.eachItem(lines, func(_ line, it *item.Item) error {
			digests = append(digests, it.Digest())
			return nil
		})
		if err == nil {
			err = s.rewrite(lines)
		}
		if err == nil {
			_, _ = sdk.Folder(cache).Write(forgottenName, wit.Append, bytesOf(digests), sdk.WriteOptions{}) // see Forgotten
		}
		return err
	})
	return forgotten, err
}

func (s *Store) withID(id string) []line {
	hash := item.Hash(id)
	return s.where(func(l *line) bool { return l.id == hash })
}

// complete gives the id that prefix stands for, or "".
func (s *Store) complete(prefix string) (string, error) {
	if len(s.withID(prefix)) > 0 {
		return prefix, nil
	}
	var ids []string
	hash, lower := shortHash(prefix), strings.ToLower(prefix)
	err := s.eachItem(s.where(func(l *line) bool { return l.shortID == hash }), func(_ line, it *item.Item) error {
		if len(ids) < 5 && strings.HasPrefix(strings.ToLower(it.ID), lower) && !slices.Contains(ids, it.ID) {
			ids = append(ids, strings.Clone(it.ID))
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > 1:
		return "", fmt.Errorf("several ids start with %s, among them %s; give more of the id", prefix, strings.Join(ids, ", "))
	}
	return "", nil
}

const forgottenName = "forgotten"

// Forgotten gives the digests of forgotten items, by which an export knows the
// files that it wrote for them. If the cache was lost, it reports those files instead.
func (s *Store) Forgotten() []uint64 {
	data, _ := cache.Read(forgottenName)
	digests := make([]uint64, len(data)/8)
	copy(bytesOf(digests), data)
	return digests
}
