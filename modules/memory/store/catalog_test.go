package store

import (
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/modules/memory/item"
)

func FuzzCatalogThatDecodesEncodesTheSame(f *testing.F) {
	var c catalog
	c.add("a line\n", &item.Record{IsItem: true, Item: item.Item{ID: "a", Tags: []string{"b"}}})
	f.Add(c.encode())
	f.Add(c.encode()[:8])
	f.Fuzz(func(t *testing.T, data []byte) {
		if decoded, ok := decodeCatalog(data); ok {
			require.Equal(t, data, decoded.encode())
		}
	})
}
