package security

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"rockpool/build/test/kit"
	"rockpool/wit"
)

func (p pool) exchange(a, b string) {
	assert.NoError(p.T, unix.Renameat2(unix.AT_FDCWD, p.Path("granted", a), unix.AT_FDCWD, p.Path("granted", b), unix.RENAME_EXCHANGE))
}

func TestLinkSwappedInDuringReads(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.Write("granted/real/secret.md", "harmless")
	for path, pair := range map[string][2]string{"real/secret.md": {"real", "git"}, "note.md": {"note.md", "out.md"}} {
		ctx, stop := context.WithCancel(t.Context())
		var swapper sync.WaitGroup
		swapper.Go(func() {
			for ctx.Err() == nil {
				p.exchange(pair[0], pair[1])
			}
		})
		// Only this refusal shows that a swap fell between the host's look and its open.
		const met = "was swapped for a link"
		var outcomes string
		for limit := time.Now().Add(20 * time.Second); time.Now().Before(limit) && !strings.Contains(outcomes, met); {
			outcomes += p.do("read often", path).Text
		}
		stop()
		swapper.Wait()
		require.NotContains(t, outcomes, secret)
		require.Contains(t, outcomes, "<nil>")
		t.Logf("%s: a swap met the narrowest moment: %t", path, strings.Contains(outcomes, met))
	}
	p.carriesOn()
}

func TestLinkSwappedInWhileAWriteWaits(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.Write("granted/real/secret.md", "harmless")
	swapping := func(locked, a, b string, r request) kit.Result {
		unlock := lockFolder(t, p.Path(locked))
		ended := make(chan kit.Result)
		go func() { ended <- p.ask(r) }()
		// The host has resolved the path once it holds the folder twice: to write in it, and to wait for its lock.
		require.Eventually(t, func() bool {
			held := descriptors(p.Session().Cmd.Process.Pid)
			return len(slices.DeleteFunc(held, func(target string) bool { return target != p.Path(locked) })) == 2
		}, time.Minute, time.Millisecond)
		p.exchange(a, b)
		unlock()
		defer p.exchange(a, b)
		return <-ended
	}
	for _, lure := range []string{"out.md", "git.md", "pipe.md"} {
		swapping("granted", "note.md", lure, write(at("notes", "note.md"), wit.Append, "x")).Fails("denied")
	}
	swapping("granted/real", "real", "out", write(at("notes", "real/secret.md"), wit.Replace, "changed")).OK()
	require.Equal(t, "changed", p.Read("granted/real/secret.md"))
	require.Equal(t, tree{"secret.md": secret}, readTree(t, p.Path("outside")))
	require.Equal(t, tree{"secret.md": secret}, readTree(t, p.Path("granted/.git")))
}
