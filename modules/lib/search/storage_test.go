package search

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type mapStorage map[string][]byte

func (s mapStorage) List() ([]string, error)              { return slices.Collect(maps.Keys(s)), nil }
func (s mapStorage) Write(name string, data []byte) error { s[name] = slices.Clone(data); return nil }
func (s mapStorage) Remove(name string) error             { delete(s, name); return nil }

func (s mapStorage) Read(name string) ([]byte, error) {
	if data, ok := s[name]; ok {
		return slices.Clone(data), nil
	}
	return nil, fs.ErrNotExist
}

func TestResultsDependOnlyOnTheDocumentsPresent(t *testing.T) {
	words := strings.Fields(strings.Join(notes, " ") + " water watering plant planted plnats servers listen")
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 12), func(w []string) string { return strings.Join(w, " ") })
	rapid.Check(t, func(t *rapid.T) {
		x, storage, next := indexOf(), mapStorage{}, uint64(0)
		present := x.texts
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for _, added := range rapid.SliceOfN(text, 1, 20).Draw(t, "texts") {
					next++
					x.Add(Document{ID: next, Text: added})
				}
			},
			"delete": func(t *rapid.T) {
				step := rapid.Uint64Range(1, 9).Draw(t, "step")
				x.Delete(func(id uint64) bool { return id%step == 0 })
				maps.DeleteFunc(present, func(id uint64, _ string) bool { return id%step == 0 })
			},
			"restart": func(t *rapid.T) {
				require.NoError(t, x.Save(storage, []byte("a\ncatalog")))
				require.Len(t, storage, len(x.segments)+1)
				x.Index = New(256)
				catalog, err := x.Load(storage)
				require.NoError(t, err)
				require.Equal(t, "a\ncatalog", string(catalog))
			},
			"search": func(t *rapid.T) {
				fresh, query := indexOf(), text.Draw(t, "query")
				for _, id := range slices.Sorted(maps.Keys(present)) {
					fresh.Add(Document{ID: id, Text: present[id]})
				}
				require.Equal(t, len(present), x.Len())
				require.Equal(t, fresh.Search(query, 7, nil), x.Search(query, 7, nil))
			},
		})
	})
}

func TestDeletedDocumentLeavesNoTrace(t *testing.T) {
	never, deleted := mapStorage{}, mapStorage{}
	require.NoError(t, indexOf(notes...).Save(never, nil))
	x := indexOf(append(slices.Clone(notes), "The zebrafish port is confidential.")...)
	require.NoError(t, x.Save(deleted, nil))
	x.Delete(func(id uint64) bool { return id == uint64(len(notes)) })
	require.NoError(t, x.Save(deleted, nil))
	assert.Equal(t, never, deleted)
}

func TestEveryDamagedByteIsNoticedAndCanBeRepaired(t *testing.T) {
	storage := mapStorage{}
	require.NoError(t, indexOf(notes[0]).Save(storage, []byte("catalog")))
	for _, data := range storage {
		for i := range data {
			data[i] ^= 0x80
			_, err := New(256).Load(storage)
			require.ErrorIs(t, err, ErrNoIndex)
			data[i] ^= 0x80
		}
	}
	for name, data := range storage {
		storage[name] = data[:len(data)/2]
	}
	require.NoError(t, indexOf(notes[0]).Save(storage, nil))
	_, err := New(256).Load(storage)
	require.NoError(t, err)
}

func TestIndexWithOtherDimsIsNotUsed(t *testing.T) {
	storage := mapStorage{}
	require.NoError(t, indexOf(notes...).Save(storage, nil))
	_, err := New(300).Load(storage)
	require.ErrorIs(t, err, ErrNoIndex)
}

func FuzzSegmentThatOpensCanBeUsed(f *testing.F) {
	small := indexOf(notes[1], notes[2])
	small.flush()
	f.Add(small.segments[0].data)
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := openSegment(slices.Clone(data))
		if err != nil {
			return
		}
		x := indexOf()
		x.segments = []*segment{s}
		require.LessOrEqual(t, len(x.Search("listening prot", 3, nil)), len(s.ids))
		x.Delete(func(uint64) bool { return true })
		require.Zero(t, x.Len())
	})
}
