package files

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/wit"
)

func TestPagesOfAnySizeGiveEachEntryOnceAndLeaveNoFolderOpen(t *testing.T) {
	root := t.TempDir()
	var want []string
	for i := range entriesInBatch + 300 {
		name := fmt.Sprintf("%04d", i)
		if i%100 < 2*foldersAhead {
			require.NoError(t, os.MkdirAll(filepath.Join(root, name, "in"), 0o700))
			want, name = append(want, name, name+"/in"), name+"/in/note"
		}
		require.NoError(t, os.WriteFile(filepath.Join(root, name+".md"), nil, 0o600))
		want = append(want, name+".md")
	}
	openFiles := func() int {
		open, err := os.ReadDir("/dev/fd")
		require.NoError(t, err)
		return len(open)
	}
	g, before := notesAt(root), openFiles()
	for _, limit := range []int64{101, entriesInBatch, 0} {
		var got []string
		for more := true; more; {
			page, err := new(Session).List(t.Context(), g, wit.ListRequest{Recursive: true, Offset: int64(len(got)), Limit: limit})
			require.NoError(t, err)
			for _, entry := range page.Entries {
				got = append(got, entry.Path)
			}
			more = page.More
		}
		assert.Equal(t, want, got, limit)
	}
	assert.LessOrEqual(t, openFiles(), before)
}
