package search

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"rockpool/wit"
)

// instantModels let the store be driven through more histories than the real ones have time for. Equal texts get equal vectors.
type instantModels struct {
	made     []wit.KeyedVectors
	embedded int
}

func (m *instantModels) Embed(_ uint64, text string) (wit.Vector, error) {
	numbers, random := make([]byte, dimensions), rand.New(rand.NewPCG(digestOf(text), 0))
	for i := range numbers {
		numbers[i] = byte(random.Uint32())
	}
	return wit.Vector{Numbers: numbers}, nil
}

func (m *instantModels) EmbedLater(texts []wit.KeyedText) error {
	for _, text := range texts {
		v, _ := m.Embed(0, text.Text)
		m.made, m.embedded = append(m.made, wit.KeyedVectors{Key: text.Key, Vectors: []wit.Vector{v, v}}), m.embedded+1
	}
	return nil
}

func (m *instantModels) Collect(time.Duration) (wit.Collected, error) {
	defer func() { m.made = nil }()
	return wit.Collected{Stamp: 7, Texts: m.made}, nil
}

func catchUp(m *Meaning, l library) {
	m.Prune(l.Index)
	for m.Update(l.Index, l.read, false); m.Waiting() > 0; {
		m.Update(l.Index, l.read, false)
	}
}

func TestStorageHasTheVectorsOfJustTheTextsPresent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, storage, models, next := indexOf(), mapStorage{}, &instantModels{}, uint64(0)
		processes := []*Meaning{NewMeaning(models, storage), NewMeaning(models, storage)}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for _, n := range rapid.SliceOfN(rapid.IntRange(0, 40), 1, 5).Draw(t, "texts") {
					next++
					l.Add(Document{ID: next, Text: fmt.Sprint("text ", n)})
				}
			},
			"delete": func(t *rapid.T) {
				step := rapid.Uint64Range(1, 9).Draw(t, "step")
				l.Delete(func(id uint64) bool { return id%step == 0 })
				maps.DeleteFunc(l.texts, func(id uint64, _ string) bool { return id%step == 0 })
			},
			"restart": func(*rapid.T) { processes[0] = NewMeaning(models, storage) },
			"swap":    func(*rapid.T) { slices.Reverse(processes) },
			"search": func(t *rapid.T) {
				own := library{New(256), l.texts} // each process has its own index
				present, stored := map[uint64]bool{}, map[uint64]bool{}
				for id, text := range l.texts {
					own.Index.Add(Document{ID: id, Text: text})
					present[digestOf(text)] = true
				}
				catchUp(processes[0], own)
				for _, data := range storage {
					for _, v := range view[vector](data) {
						stored[v.digest] = true
					}
				}
				require.Equal(t, present, stored)
				require.LessOrEqual(t, len(storage), smallFiles)

				before := models.embedded
				catchUp(NewMeaning(models, storage), own)
				require.Equal(t, before, models.embedded)
			},
		})
	})
}

type fullStorage struct{ mapStorage }

func (fullStorage) Write(string, []byte) error { return errors.New("no space") }

func TestFullDiskLosesNoSearchAndKeepsNoForgottenVector(t *testing.T) {
	l, storage, models := indexOf(notes...), mapStorage{}, &instantModels{}
	catchUp(NewMeaning(models, storage), l)
	m := NewMeaning(models, fullStorage{storage})
	l.Delete(func(id uint64) bool { return id == 0 })
	l.Add(Document{ID: 99, Text: "new"})
	catchUp(m, l)
	assert.Empty(t, storage)
	assert.Equal(t, len(notes)+1, models.embedded)
	hits, _ := l.Index.Search(Query{Text: "new", Limit: 1, Read: l.read, Meaning: m})
	assert.Equal(t, []uint64{99}, ids(hits))
	assert.False(t, strings.Contains(m.Notice("note"), "Partial"))
}
