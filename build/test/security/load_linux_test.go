package security

import (
	"context"
	"encoding/hex"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/mcp"
	"rockpool/host/sandbox/supervisor"
	"rockpool/wit"
)

var calls = flag.Int("calls", 2500, "how many calls TestLoad makes")

const callers = 64

// TestLoad runs the host in this process, so that the race detector sees it. It
// is not parallel, because it counts the process's descriptors and children.
func TestLoad(t *testing.T) {
	h := newPool(t, nil, "memory", "briefs").Home
	h.Configure(args{"notes": args{"organize": true}})
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	host := hostIn(h, h.Executable)
	require.NoError(t, host.Warm(t.Context()))
	go func() {
		_ = mcp.New(host, mcp.Options{Gateway: true}).Run(t.Context(), serverIn, serverOut)
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "load"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()

	all := make([]caller, callers)
	for i := range all {
		all[i] = caller{t: t, session: session, id: i}
	}
	runUntil := func(total int) usage {
		var group sync.WaitGroup
		for i := range all {
			group.Go(func() {
				for c := &all[i]; c.made*callers < total && !t.Failed(); {
					c.cycle()
				}
			})
		}
		group.Wait()
		return measure()
	}
	started := time.Now()
	early, late := runUntil(*calls/5), runUntil(*calls)
	made, shared := 0, h.Read(notesRoot+"shared.md")
	for _, c := range all {
		made += c.made
		require.Equal(t, c.cycles, strings.Count(shared, fmt.Sprintf("<caller %d>\n", c.id)), "appends to the shared file")
	}
	t.Logf("%d calls in %s; after a fifth %+v; at the end %+v", made, time.Since(started).Round(time.Second), early, late)
	require.Equal(t, early.Children, late.Children)
	require.Equal(t, early.Descriptors, late.Descriptors)
	require.LessOrEqual(t, late.Goroutines, early.Goroutines+callers)
	require.LessOrEqual(t, late.HostHeapMiB, early.HostHeapMiB+8)
	// Each guest's heap may be anywhere between two collections.
	require.LessOrEqual(t, late.ChildrenMiB, early.ChildrenMiB+128)
}

type usage struct{ Children, Descriptors, Goroutines, HostHeapMiB, ChildrenMiB int }

func measure() usage {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	u := usage{Descriptors: len(descriptors(os.Getpid())), Goroutines: runtime.NumGoroutine(), HostHeapMiB: int(memory.HeapAlloc >> 20)}
	for _, pid := range children(os.Getpid()) {
		kib, _ := strconv.Atoi(status(pid, "VmRSS"))
		u.Children, u.ChildrenMiB, u.Descriptors = u.Children+1, u.ChildrenMiB+kib>>10, u.Descriptors+len(descriptors(pid))
	}
	return u
}

// caller has files and items of its own, so it knows the right answer to each call.
type caller struct {
	t                *testing.T
	session          *sdk.ClientSession
	id, made, cycles int
}

func (c *caller) cycle() {
	c.cycles++
	dir, word := fmt.Sprintf("caller%d", c.id), fmt.Sprintf("word%dx%d", c.id, c.cycles)
	name := dir + "/note.md"
	reads := func(path, want string) {
		assert.Equal(c.t, want, c.call("research_read_file", args{"path": path}, true, ""))
	}
	c.call("research_write_file", args{"path": name, "content": word + " one", "create_parents": true, "overwrite": true}, true, name)
	reads(name, word+" one")
	c.call("research_append_file", args{"path": name, "content": " two"}, true, name)
	c.call("research_edit_file", args{"path": name, "old_text": "one", "new_text": "three"}, true, "1 replacement")
	reads(name, word+" three two")
	c.call("research_search", args{"query": word, "path": dir}, true, word+" three two")
	c.call("research_move", args{"from": name, "to": dir + "/moved.md"}, true, dir)
	c.call("research_stat", args{"path": name}, true, name+" does not exist")
	c.call("research_list_dir", args{"path": dir}, true, "moved.md")
	c.call("research_move", args{"from": dir + "/moved.md", "to": name}, true, name)
	c.call("research_append_file", args{"path": "shared.md", "content": fmt.Sprintf("<caller %d>\n", c.id)}, true, "shared.md")
	c.call("research_read_file", args{"path": "../" + name}, false, "../"+name)
	c.call("research_read_file", args{word: true}, false, "invalid arguments")

	_, id, _ := strings.Cut(c.call("/remember-doc", args{"text": "--project " + dir + " " + word}, true, dir), "ID: ")
	c.call("docs_memory_search", args{"query": word, "project": dir}, true, word)
	c.call("/list-docs", args{"text": "--project " + dir}, true, id)
	c.call("/forget-doc", args{"text": id}, true, id)

	c.call("rogue_ask", say(word).args(), true, hex.EncodeToString([]byte(word)))
	c.call("rogue_ask", echo(word).args(), true, hex.EncodeToString([]byte(word)))
	c.call("rogue_ask_beside", say(word).args(), true, hex.EncodeToString([]byte(word)))
	c.call("rogue_ask_beside", echo(word).args(), true, hex.EncodeToString([]byte(word)))
	c.call("rogue_ask_beside", read(at("notes", "note.md")).args(), true, hex.EncodeToString([]byte("a note")))
	c.call("rogue_ask_beside", read(at("notes", "out.md")).args(), false, "denied")

	brief := c.call("publish_brief", args{"topic": dir, "text": word}, true, dir)
	text, _ := os.ReadFile(brief)
	assert.Equal(c.t, word, string(text))
	os.Remove(brief)
}

func (c *caller) call(name string, a args, succeeds bool, says string) string {
	c.made++
	meta := sdk.Meta{mcp.MetaAgent: "research", mcp.MetaSender: wit.Sender{Authorized: true}}
	result, err := c.session.CallTool(context.Background(), &sdk.CallToolParams{Name: name, Arguments: a, Meta: meta})
	if !assert.NoError(c.t, err) {
		return ""
	}
	text := result.Content[0].(*sdk.TextContent).Text
	assert.Equal(c.t, succeeds, !result.IsError, "%s: %s", name, text)
	assert.Contains(c.t, text, says, name)
	return text
}

func TestFullQueueIsRefused(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	const extra = 10
	results := make(chan kit.Result, supervisor.MaxQueue+extra)
	for range cap(results) {
		go func() { results <- p.Session().Send(ctx, "rogue_do", args{"act": "sleep"}, nil) }()
	}
	for range extra {
		(<-results).Fails("did not take the call", "128 calls waiting")
	}
	p.othersAnswer()
	require.Empty(t, results)
	cancel()
	require.Eventually(t, func() bool { return !p.do("count", "").Failed }, time.Minute, 10*time.Millisecond)
}

func TestHostsShareFilesWithoutLoss(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	h.Write(notesRoot+"shared.md", "top\n")
	const hosts, each = 3, 15
	var group sync.WaitGroup
	for range hosts {
		s := h.Serve("--gateway")
		group.Go(func() {
			for range each {
				for _, result := range []kit.Result{
					s.Call("research_append_file", args{"path": "shared.md", "content": "appended\n"}),
					s.Call("research_edit_file", args{"path": "shared.md", "old_text": "top\n", "new_text": "top\nedited\n"}),
					s.Command("/remember-doc remembered"),
				} {
					assert.False(t, result.Failed, result.Text)
				}
			}
		})
	}
	group.Wait()
	require.Equal(t, "top\n"+strings.Repeat("edited\n", hosts*each)+strings.Repeat("appended\n", hosts*each), h.Read(notesRoot+"shared.md"))
	require.Len(t, (&memoryWrites{Home: h}).items(), hosts*each)
	require.Len(t, h.Audit(), hosts*each*3)
}
