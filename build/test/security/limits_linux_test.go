package security

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/wit"
)

// The caps are on processor time and peak memory, which other work on the machine does not change.
const (
	maxCPU       = 5 * time.Second
	maxMemoryMiB = 400
)

// cheaply runs a command under the caps and returns all that it printed.
func cheaply(t *testing.T, h *kit.Home, stdin string, line ...string) string {
	t.Helper()
	h.Write("stdin", stdin)
	input, err := os.Open(h.Path("stdin"))
	require.NoError(t, err)
	defer input.Close()
	// A child's peak starts at its parent's, so that is reset first.
	debug.FreeOSMemory()
	require.NoError(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	cmd := h.Cmd(line...)
	cmd.Stdin = input
	output, _ := cmd.CombinedOutput()
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	t.Logf("%s of processor time, %d MiB", cpu, usage.Maxrss>>10)
	require.Less(t, cpu, maxCPU)
	require.Less(t, int(usage.Maxrss>>10), maxMemoryMiB)
	require.Less(t, len(output), 16<<10, "the refusal repeats the input")
	require.NotContains(t, string(output), "goroutine ")
	return string(output)
}

func TestInputPastALimit(t *testing.T) {
	h := kit.NewHome(t, nil)
	require.Zero(t, h.Run("warm").Code)
	mib := func(n int) string { return strings.Repeat("x", n<<20) }
	writing := []string{"call", "research_write_file", "-"}
	command := []string{"command", "-"}
	var many strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintf(&many, `"%d":"",`, i)
	}
	h.Write(notesRoot+"one.md", mib(1))
	h.Write(notesRoot+"huge.md", "")
	require.NoError(t, os.Truncate(h.Path(notesRoot, "huge.md"), 1<<36))
	h.Write("huge/item.md", "")
	require.NoError(t, os.Truncate(h.Path("huge/item.md"), 1<<36))
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s*a%d]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8), i)
	}
	const head = "---\nid: a\nkind: doc\ncreatedAt: 2026-01-02\n"
	h.Write("bomb/item.md", head+bomb+"tags: *a40\n---\ntext")
	h.Write("deep/item.md", head+"tags: "+nested(400_000)+"\n---\ntext")

	for name, c := range map[string]struct {
		line  []string
		stdin func() string
		want  string
	}{
		"request":      {writing, func() string { return `{"path":"a.md","content":"` + mib(33) + `"}` }, "limit of 32 MiB"},
		"written file": {writing, func() string { return `{"path":"a.md","content":"` + mib(17) + `"}` }, "limit of 16 MiB"},
		"path":         {writing, func() string { return `{"content":"","path":"` + mib(8) + `"}` }, "limit of 4096 bytes"},
		"folders": {writing, func() string {
			return `{"content":"","create_parents":true,"path":"` + strings.Repeat("a/", 200) + `a.md"}`
		}, "128 folders"},
		"name":           {writing, func() string { return `{"content":"","path":"` + strings.Repeat("a", 300) + `.md"}` }, "255 bytes"},
		"deep JSON":      {writing, func() string { return `{"path":` + nested(5_000_000) + `}` }, "depth"},
		"wide JSON":      {writing, func() string { return `{"path":[` + strings.Repeat("{},", 5_000_000) + `{}]}` }, "not strings"},
		"many arguments": {writing, func() string { return `{` + many.String() + `"a":1}` }, "256 arguments"},
		"command":        {command, func() string { return "/remember-doc " + mib(33) }, "limit of 32 MiB"},
		"item":           {command, func() string { return "/remember-doc " + mib(8) }, "1 MiB"},
		"tags":           {command, func() string { return "/remember-doc --tags " + strings.Repeat("a,", 5_000_000) + "a text" }, "1000 items"},
		"repeated flags": {command, func() string { return "/remember-doc " + strings.Repeat("--tags a ", 1_000_000) + "text" }, "1000 items"},
		"typed folder":   {command, func() string { return "/import-docs " + strings.Repeat("a/", 2_000_000) }, "longer"},
		"alias bomb":     {command, func() string { return "/import-docs ~/bomb" }, "Skipped 1"},
		"deep YAML":      {command, func() string { return "/import-docs ~/deep" }, "Skipped 1"},
		"imported file":  {command, func() string { return "/import-docs ~/huge" }, "over the limit"},
		"edited file":    {[]string{"call", "research_edit_file", "-"}, func() string { return `{"path":"huge.md","old_text":"a","new_text":"b"}` }, "over the limit"},
		"edit that grows": {[]string{"call", "research_edit_file", "-"}, func() string {
			return `{"path":"one.md","old_text":"x","replace_all":true,"new_text":"` + mib(1) + `"}`
		}, "over the limit"},
		"brief":              {[]string{"call", "publish_brief", "-", "--agent", "research"}, func() string { return `{"topic":"a","text":"` + mib(8) + `"}` }, "limit is 60000"},
		"MCP line":           {[]string{"serve"}, func() string { return `{"jsonrpc":"2.0","id":1,"method":"` + mib(100) + `"}` }, "limit of 32 MiB"},
		"deep MCP line":      {[]string{"serve"}, func() string { return `{"jsonrpc":"2.0","id":1,"method":"ping","params":` + nested(5_000_000) + `}` }, "nested no deeper"},
		"config":             {[]string{"tools", "--config", h.Path("huge/item.md")}, func() string { return "" }, "limit of 4 MiB"},
		"deep config":        {[]string{"tools", "--config", "/dev/stdin"}, func() string { return `{"notes":` + nested(1_000_000) + `}` }, "depth"},
		"module of any size": {[]string{"module", "inspect", h.Path("huge/item.md")}, func() string { return "" }, "64 MiB"},
	} {
		t.Run(name, func(t *testing.T) { require.Contains(t, cheaply(t, h, c.stdin(), c.line...), c.want) })
	}
	require.NoFileExists(t, h.Path(notesRoot, "a.md"))
	require.NoDirExists(t, h.Path(notesRoot, "a"))
	require.NoFileExists(t, h.Path(storeFile))
}

func TestManifestPastALimit(t *testing.T) {
	schema := func(text string) string {
		return `,"tools":[{"name":"try","description":"Costly.","inputSchema":{"type":"object",` + text + `}}]`
	}
	for name, c := range map[string]struct{ fields, want string }{
		"size":  {`,"description":"` + strings.Repeat("x", 2<<20) + `"`, "limit of 1 MiB"},
		"depth": {schema(`"default":` + nested(5000)), "deeper than 32"},
		// Each of these bytes becomes more than a hundred instructions.
		"patterns": {schema(`"allOf":[` + strings.Repeat(`{"pattern":"`+strings.Repeat("x{1000}", 1000)+`"},`, 10) + `{}]`), "patterns"},
	} {
		t.Run(name, func(t *testing.T) {
			wasm := assembly{call: zero, fields: c.fields}.build(t, "costly")
			require.Contains(t, cheaply(t, kit.NewHome(t, nil), "", "call", "try", "--module", wasm), c.want)
		})
	}
}

func TestHostRequestsPastALimit(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	note := at("notes", "note.md")
	splice := func(pieces ...wit.Piece) request {
		return encode(wit.Write, wit.WriteRequest{Place: wit.Place{Target: note}, Mode: wit.Replace, Pieces: pieces})
	}
	p.Write("granted/note.md", strings.Repeat("x", 1<<20))
	before := p.files()
	for _, r := range []request{
		encode(wit.Read, wit.Span{Target: note, Length: 1<<63 - 1}),
		write(note, wit.Append, "x"),
		splice(wit.Piece{Length: 1 << 20}, wit.Piece{Length: 1 << 20}),
		splice(wit.Piece{Length: 1<<63 - 1}, wit.Piece{Length: 1<<63 - 1}, wit.Piece{Length: 2}),
	} {
		p.ask(r).Fails("too-large")
	}
	require.Equal(t, before, p.files())
}
