package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestALongNoteHasTheHeadingsOfItsPieces(t *testing.T) {
	fence := "```\n" + strings.Repeat("# code\n\n", 30) + "```\n"
	for _, piece := range []string{"# Real\n" + fence, "Real\n====\n\n" + fence, "- ## Real\n  ```\n  # code\n\n  # code\n  ```\n"} {
		headings := Headings(strings.Repeat(piece, 8000))
		require.Len(t, headings, 8000)
		require.Equal(t, 1+7999*strings.Count(piece, "\n"), headings[7999].Line)
	}
	require.Len(t, Headings("```\n"+strings.Repeat("# code\n", 50_000)+"```\n# Real"), 1)
}
