package store

import (
	"fmt"
	"slices"
	"strings"

	"rockpool/modules/memory/item"
	"rockpool/modules/sdk"
)

// Forget deletes the item that has this id, or else the only one whose id starts so.
// It gives what it deleted, which is several items if the id was on several lines.
func (s *Store) Forget(call *sdk.Call, id string) (forgotten []*item.Item, err error) {
	if entry, err := s.stat(); entry == nil {
		return nil, err
	}
	if err := file.Lock("", false); err != nil {
		return nil, err
	}
	err = s.synced(call, func() error {
		whole, err := s.complete(id)
		if err != nil || whole == "" {
			return err
		}
		lines := s.withID(whole)
		if forgotten, err = s.items(lines); err != nil {
			return err
		}
		return s.rewrite(lines)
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
	err := s.eachItem(s.where(func(l *line) bool { return l.shortID == hash }), func(it *item.Item) error {
		if len(ids) < 5 && strings.HasPrefix(strings.ToLower(it.ID), lower) && !slices.Contains(ids, it.ID) {
			ids = append(ids, it.ID)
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
