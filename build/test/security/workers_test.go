package security

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/wit"
)

func TestOtherWorkersAnswerWhileOneSpins(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	require.Equal(t, "1", p.do("count", "").OK().Text)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan kit.Result, 1)
	go func() { ended <- p.Session().Send(ctx, "rogue_do_apart", spinning, nil) }()
	p.waitUntilSpinning()
	require.Equal(t, "2", p.do("count", "").OK().Text)
	require.Equal(t, "a note", string(replyOf[wit.Chunk](t, p.Call("rogue_ask_beside", read(at("notes", "note.md")).args())).Bytes))
	require.Empty(t, ended)

	cancel()
	require.Equal(t, "1", p.Call("rogue_do_apart", args{"act": "count"}).OK().Text, "the worker that was killed is used again")
	require.Equal(t, "3", p.do("count", "").OK().Text, "another worker was killed with it")
}
