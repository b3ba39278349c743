package files_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/host/grant/files"
	"rockpool/host/grant/kind"
	"rockpool/wit"
)

func TestReadRanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	require.NoError(t, os.WriteFile(path, []byte("0123456789"), 0o600))
	read := func(verb files.Verb, ranges ...wit.Range) (wit.Chunk, error) {
		grant := files.New(files.Rules{Common: kind.Common{Kind: files.KindFile}, Verbs: []files.Verb{verb}}, kind.Setup{}, path)
		return new(files.Session).ReadRanges(t.Context(), grant, wit.RangesRequest{Ranges: ranges})
	}

	chunk, err := read(files.VerbRead, wit.Range{Offset: 8, Length: 5}, wit.Range{Offset: math.MaxInt64, Length: 1}, wit.Range{Length: 2})
	require.NoError(t, err)
	assert.Equal(t, "8901", string(chunk.Bytes))
	chunk, err = read(files.VerbRead)
	require.NoError(t, err)
	assert.EqualValues(t, 10, chunk.Entry.Size)

	_, err = read(files.VerbAppend)
	assert.True(t, wit.Denied.Is(err))
	_, err = read(files.VerbRead, wit.Range{Offset: -1})
	assert.True(t, wit.Invalid.Is(err))
	_, err = read(files.VerbRead, wit.Range{Length: 1}, wit.Range{Length: math.MaxInt64})
	assert.True(t, wit.TooLarge.Is(err))
}

func TestGrepLinesRefusesAFileThatGrepSkipsAsTooLarge(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, "huge.csv"), nil, 0o600))
	require.NoError(t, os.Truncate(filepath.Join(root, "huge.csv"), 16<<20+1))
	grant := files.New(files.Rules{Common: kind.Common{Kind: files.KindFolder}, Verbs: []files.Verb{files.VerbRead, files.VerbList}}, kind.Setup{}, root)

	_, err := new(files.Session).GrepLines(t.Context(), grant, wit.LinesRequest{Target: wit.Target{Path: "huge.csv"}, Pattern: "a", Limit: 1})
	assert.True(t, wit.TooLarge.Is(err), err)
}
