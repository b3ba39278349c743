package security

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/dispatch/audit"
	"rockpool/wit"
)

// shortLimitMs leaves a busy machine time to start a worker.
const shortLimitMs = 3000

func listen(t *testing.T) *net.TCPListener {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// spinning is a call that writes once and then never ends.
var spinning = args{"act": "write and spin", "with": "log.md"}

func (p pool) waitUntilSpinning() {
	p.T.Helper()
	require.Eventually(p.T, func() bool {
		found, _ := os.ReadFile(p.Path("granted/log.md"))
		return len(found) > 0
	}, time.Minute, 5*time.Millisecond)
}

func TestCallsThatNeverEnd(t *testing.T) {
	t.Parallel()
	for _, act := range []string{"spin", "lock and sleep", "pester"} {
		t.Run(act, func(t *testing.T) {
			t.Parallel()
			p := newPool(t, args{"timeoutMs": shortLimitMs})
			p.do(act, "note.md").Fails("time limit of 3s", "No file was changed")
			require.Equal(t, audit.TimedOut, lastRecord(p.Home).Outcome)
			p.carriesOn()
			p.ask(write(at("notes", "note.md"), wit.Append, "x")).OK()
		})
	}
}

func TestMisbehavingAtStart(t *testing.T) {
	t.Parallel()
	for act, want := range map[string]string{"spin": "time limit", "write and spin": "only during a call"} {
		p := newPool(t, args{"atStart": act, "timeoutMs": shortLimitMs})
		p.do("count", "").Fails(want, "No file was changed")
		require.NoFileExists(t, p.Path("granted/log.md"))
		p.othersAnswer()
	}
}

func TestOthersAnswerWhileOneSpins(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan kit.Result, 1)
	go func() {
		ended <- p.Session().Send(ctx, "rogue_do", spinning, nil)
	}()
	p.waitUntilSpinning()
	p.othersAnswer()
	require.Empty(t, ended)
	cancel()
	p.carriesOn()
	require.Contains(t, p.Read(".openclaw/rockpool/audit.jsonl"), `"outcome":"cancelled"`)
}

func TestWaitForALockEndsAtTheDeadline(t *testing.T) {
	t.Parallel()
	p := newPool(t, args{"timeoutMs": shortLimitMs})
	unlock := lockFolder(t, p.Path("granted"))
	p.ask(write(at("notes", "note.md"), wit.Append, " late")).Fails()
	unlock()
	p.ask(write(at("notes", "note.md"), wit.Append, " in time")).OK()
	require.Equal(t, "a note in time", p.Read("granted/note.md"))
}

func TestModulesThatBreakDown(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	for _, c := range []struct{ act, with, want string }{
		{"recurse", "", "rogue module failed"},
		{"hoard", "", "out of memory (limit 128 MiB)"},
		{"flood output", "", "over the limit of 32 MiB"},
		{"panic", "\x1b[2Jgave up", "gave up"},
		{"exit", "", "without an answer"},
		{"variable", "", "disabled"},
	} {
		p.do("count", "").OK()
		require.NotContains(t, p.do(c.act, c.with).Fails(c.want, "No file was changed").Text, "\x1b")
		require.Equal(t, audit.Crashed, lastRecord(p.Home).Outcome, c.act)
		require.Equal(t, "1", p.do("count", "").OK().Text, "the instance that failed was used again")
		p.othersAnswer()
	}
}

func TestMalformedMessages(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	check := func(result kit.Result, want string) {
		t.Helper()
		result.Fails(want)
		require.Equal(t, audit.Crashed, lastRecord(p.Home).Outcome)
		p.carriesOn()
	}
	whole := write(at("notes", "new.md"), wit.Create, "text").message
	for _, message := range [][]byte{nil, whole[:len(whole)-1], append(whole, 0), bytes.Repeat([]byte{0xff}, 64)} {
		check(p.ask(request{"write", message}), "malformed message")
	}
	require.NoFileExists(t, p.Path("granted/new.md"))
	// An answer to the next request, as the host's own output would carry it.
	check(p.do("print", `{"jsonrpc":"2.0","id":99,"result":{}}`+"\n"), "malformed message")
	check(p.do("say nothing", ""), "no text")
	for _, data := range []string{`[]`, `{"a":`, `{}}` + "\n" + `{"jsonrpc":"2.0"}`} {
		check(p.do("data", data), "JSON object")
	}
	require.Equal(t, args{"a": 1.0}, p.do("data", "{\n\"a\":\r\n1}").OK().Data)
}

func TestDeepResultDoesNotEndTheSession(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	for _, depth := range []int{1000, 9999, 100_000} {
		p.do("data", `{"a":`+nested(depth)+`}`).Fails("JSON object")
		p.carriesOn()
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestNoFilesSocketsOrEnvironment(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	// With the second, Extism would hand the guest the process's own stdout.
	p.Env = append(p.Env, "API_KEY="+secret, "EXTISM_ENABLE_WASI_OUTPUT=1")
	require.Equal(t, `[] ""`, p.do("environment", "").OK().Text)
	before := p.files()
	p.do("wasi", p.Path("outside/secret.md")).Fails("nothing could be reached")
	p.do("wasi", p.Path("granted/note.md")).Fails("nothing could be reached")
	require.Equal(t, before, p.files())

	listener := listen(t)
	p.do("http", "http://"+listener.Addr().String()).Fails("not allowed")
	require.Equal(t, audit.Crashed, lastRecord(p.Home).Outcome)
	require.NoError(t, listener.SetDeadline(time.Now().Add(50*time.Millisecond)))
	_, err := listener.Accept()
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)
	p.carriesOn()
}

func TestClockAndRandomnessAreReal(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	var seconds int64
	var random [2]string
	for i := range random {
		_, err := fmt.Sscan(p.Serve().Call("rogue_do", args{"act": "clock"}).OK().Text, &seconds, &random[i])
		require.NoError(t, err)
	}
	require.WithinDuration(t, time.Now(), time.Unix(seconds, 0), time.Hour)
	require.NotEqual(t, random[0], random[1])
}

func TestLogAndCacheAreBounded(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	output := p.Run("call", "rogue_do", `{"act":"flood log"}`, "--module", kit.BuildModule(t, "testdata/rogue"))
	require.Equal(t, "done\n", output.Stdout, output.Stderr)
	require.Contains(t, output.Stderr, "log")
	require.Less(t, len(output.Stderr), 32<<10)
	require.NotContains(t, output.Stderr, "\x1b")

	p.do("flood cache", strings.Repeat("x", 100<<10)).Fails("quota of 1 MiB")
	require.Equal(t, "too-large", lastRecord(p.Home).Access[0].Fault)
	p.ask(write(at("cache", "0"), wit.Append, strings.Repeat("x", 100<<10))).Fails("quota")
	require.Len(t, readTree(t, p.State("cache/rogue/cache")), 10)
	p.carriesOn()
}

func TestReadsCannotBuryAWriteInTheAuditLog(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.do("bury a write", "buried.md").OK()
	record := lastRecord(p.Home)
	require.Contains(t, record.Access, audit.Access{Action: "write", Grant: "notes", Path: "buried.md"})
	require.Equal(t, 1001, len(record.Access)+record.Omitted)
}
