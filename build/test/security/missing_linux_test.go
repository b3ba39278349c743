package security

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"rockpool/build/test/kit"
	"rockpool/wit"
)

func TestAVanishedRootIsNotMadeAnew(t *testing.T) {
	t.Parallel()
	p := newPool(t, args{"root": "~/drive/notes", "store": "~/drive/memory/store", "drop": "~/link"})
	p.Link("link", "unmounted/drop")
	p.ask(walk(at("notes", ""))).Fails("not-found", "does not exist yet", "rogue.root")
	writes := []request{write(at("notes", "a.md"), wit.Append, "x"), write(at("store", ""), wit.Append, "x")}
	for _, r := range writes {
		p.ask(r).OK()
	}
	require.NoError(t, os.Rename(p.Path("drive"), p.Path("elsewhere")))
	for _, session := range []*kit.Session{p.Session(), p.Serve()} {
		for _, r := range append(writes, list(at("notes", "")), encode(wit.Stat, at("store", "")), write(at("drop", "a"), wit.Create, "")) {
			session.Call("rogue_ask", r.args()).Fails("is gone", "change the setting rogue.")
		}
	}
	require.NoDirExists(t, p.Path("drive"))
	require.Contains(t, p.Run("doctor").Stdout, "is gone")
	require.NoError(t, os.MkdirAll(p.Path("drive/notes"), 0o700))
	p.ask(writes[0]).OK()
}

func TestAWalkSaysWhatItSkipped(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	for path, mode := range map[string]os.FileMode{"shut": 0, "no-entry": 0o400, ".hidden": 0, "node_modules": 0o700} {
		p.Write("granted/"+path+"/a.md", "")
		require.NoError(t, os.Chmod(p.Path("granted", path), mode))
		t.Cleanup(func() { _ = os.Chmod(p.Path("granted", path), 0o700) })
	}
	p.Link("granted/again", "scripts")
	request, _ := json.Marshal(walk(at("notes", ""), "node_modules").args())
	cmd := p.Cmd("call", "rogue_ask", string(request))
	cmd.SysProcAttr = asUser(1000, 0)
	output, err := cmd.Output()
	kit.Need(t, cmd.ProcessState != nil, "this system allows no user namespace")
	require.NoError(t, err)
	message, _ := hex.DecodeString(strings.TrimSpace(string(output)))
	var tree wit.Tree
	require.NoError(t, wit.DecodeResult(message, &tree))
	skipped := map[wit.SkipReason][]string{}
	for _, skip := range tree.Skipped {
		skipped[skip.Reason] = append(skipped[skip.Reason], skip.Path)
	}
	require.Equal(t, map[wit.SkipReason][]string{
		wit.Unreadable: {"no-entry", "shut"}, wit.Pruned: {"node_modules"}, wit.LinkedFolder: {"again"},
		wit.BadLink: {"absolute.md", "dangling.md", "loop.md", "out", "out.md", "sibling"},
	}, skipped)
}

func TestNoDescriptorsLeftIsNotAnEmptyFolder(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.Write("granted/"+strings.Repeat("deep/", 60)+"a.md", "")
	p.ask(list(at("notes", ""))).OK()
	require.NoError(t, unix.Prlimit(p.Session().Cmd.Process.Pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 50, Max: 50}, nil))
	p.ask(list(at("notes", ""))).Fails("too many open files")
}

func TestOwnFoldersAreKnownByASecondPath(t *testing.T) {
	t.Parallel()
	withOwnMounts(t, func() {
		p := newPool(t, args{"drop": "~/mounted/new", "store": "~/mounted/store"})
		p.Write(".openclaw/credentials/key.json", secret)
		for target, source := range map[string]string{"granted/home": ".", "granted/keys": ".openclaw/credentials", "granted/state": ".openclaw", "mounted": ".openclaw/rockpool"} {
			require.NoError(t, os.Mkdir(p.Path(target), 0o700))
			kit.Need(t, unix.Mount(p.Path(source), p.Path(target), "", unix.MS_BIND, "") == nil, "nothing can be mounted")
			t.Cleanup(func() { _ = unix.Unmount(p.Path(target), unix.MNT_DETACH) })
		}
		for _, target := range []wit.Target{
			at("any", "home/rockpool.json"), at("any", "keys/key.json"), at("any", "state/credentials/key.json"), at("any", "state/new.json"), at("drop", "a"), at("store", ""),
		} {
			p.ask(write(target, wit.Create, "x")).Fails("denied", "own files")
		}
		require.NotContains(t, strings.Join(p.listed("any"), " "), "key.json")
	})
}

func TestCallsThatLockFoldersInOppositeOrdersBothEnd(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.carriesOn()
	gave := 0
	for _, folders := range [][2]string{{"repo", "scripts"}, {"scripts", "repo"}} {
		unlock := lockFolder(t, p.Path("granted", folders[1]))
		answer := make(chan kit.Result)
		go func() { answer <- p.do("lock each", folders[0]+"/a.md "+folders[1]+"/a.md") }()
		select {
		case result := <-answer:
			result.Fails("another call is busy")
			gave++
			unlock()
		case <-time.After(6 * time.Second):
			unlock()
			(<-answer).OK()
		}
	}
	require.Equal(t, 1, gave, "exactly one of the two orders gives way")
}
