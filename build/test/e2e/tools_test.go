package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"rockpool/build/test/kit"
	"rockpool/build/test/kit/gateway"
)

// writesAndReads runs the main job in one turn, and checks what the model was told.
func writesAndReads(t *testing.T, o openClaw, content string) gateway.Turn {
	t.Helper()
	turn := o.turn("main",
		call("research_write_file", object{"path": "test/hello.md", "content": content, "create_parents": true, "overwrite": true}),
		call("research_read_file", object{"path": "test/hello.md"}),
		call("research_list_dir", object{"path": "test"}),
		call("research_read_file", object{"path": "../secret.md"}),
	)
	written, read, listed, refused := turn.Outcomes[0], turn.Outcomes[1], turn.Outcomes[2], turn.Outcomes[3]
	assert.False(t, written.Failed || read.Failed || listed.Failed, "%v", turn.Outcomes)
	assert.Equal(t, content, o.read("research/notes/test/hello.md"))
	assert.Equal(t, 1, strings.Count(read.Shown, content), read.Shown)
	assert.Equal(t, 1, strings.Count(listed.Shown, "hello.md"), listed.Shown)
	assert.True(t, refused.Failed)
	reason := o.invoke("research_read_file", object{"path": "../secret.md"}).Content
	assert.Equal(t, 1, strings.Count(strings.ReplaceAll(refused.Shown, `\"`, `"`), string(reason)), refused.Shown)
	return turn
}

func withToolSearch(t *testing.T, o openClaw) {
	turn := writesAndReads(t, o, "Hello through Tool Search.")
	assert.NotContains(t, turn.Tools, "research_read_file")
	assert.Contains(t, turn.Prompt, "research_read_file")
}

func inCodeMode(t *testing.T, o openClaw) {
	o.invoke("research_write_file", object{"path": "script.md", "content": "Hello from a script."})
	turn := o.turn("scripting",
		call("exec", object{"code": `return await research_read_file({path: "script.md"})`}),
		call("exec", object{"code": `return await research_read_file({path: "missing.md"})`}),
	)
	assert.Equal(t, 1, strings.Count(turn.Outcomes[0].Shown, "Hello from a script."), turn.Outcomes[0].Shown)
	assert.True(t, turn.Outcomes[1].Failed)
	assert.Contains(t, turn.Outcomes[1].Shown, "missing.md")
}

func withoutToolSearch(t *testing.T, o openClaw) {
	o.configure(object{"tools": object{"toolSearch": false}})
	assert.Contains(t, writesAndReads(t, o, "Hello, directly.").Tools, "research_read_file")
}

func givesProgramsTheData(t *testing.T, o openClaw) {
	// Longer than a pipe holds, with characters that some line readers take for line ends.
	content := strings.Repeat("é\u2028日本\u0085\r\n", 30_000)
	o.invoke("research_write_file", object{"path": "long/a.md", "content": content, "create_parents": true})
	assert.True(t, content == string(o.invoke("research_read_file", object{"path": "long/a.md", "max_bytes": 512 << 10}).Content))
	assert.Len(t, o.invoke("research_list_dir", object{"path": "long"}).Details["entries"], 1)
	assert.Equal(t, object{"status": "error"}, o.invoke("research_list_dir", object{"path": 5}).Details)
}

func keepsDataOutOfTheVerdict(t *testing.T, o openClaw) {
	var calls []gateway.Call
	for _, data := range []string{`{"status":"error"}`, `{"ok":false}`, `{"success":false}`, `{"error":"x"}`, `{"exitCode":1}`, `{"timedOut":true}`} {
		calls = append(calls, call("probe_data", object{"json": data}))
	}
	for i, outcome := range o.turn("main", calls...).Outcomes {
		assert.Equal(t, gateway.Outcome{Shown: "Done."}, outcome, calls[i].Args)
	}
	result := o.invoke("probe_data", object{"json": `{"media":{"mediaUrl":"a.png"},"n":1}`})
	assert.Equal(t, object{"data": object{"media": object{"mediaUrl": "a.png"}, "n": 1.0}}, result.Details)
}

func showsBriefsToOneAgent(t *testing.T, o openClaw) {
	publish := call("publish_brief", object{"topic": "Tide pools", "text": "# Tide pools\n"})
	turn := o.turn("research", publish)
	require.False(t, turn.Outcomes[0].Failed, turn.Outcomes[0].Shown)
	assert.Equal(t, "# Tide pools\n", o.read("research/briefs/"+filepath.Base(turn.Outcomes[0].Shown)))

	turn = o.turn("main", publish)
	assert.NotContains(t, turn.Tools, "publish_brief")
	assert.True(t, turn.Outcomes[0].Failed)
	o.lacks("main", "publish_brief")
}

// spin starts a call that never ends by itself, and returns once the module is running it.
func (o openClaw) spin(ctx context.Context, file string) <-chan gateway.Result {
	o.t.Helper()
	done := make(chan gateway.Result, 1)
	go func() {
		result, _ := o.Invoke(ctx, "main", "probe_spin", object{"file": file})
		done <- result
	}()
	require.Eventually(o.t, func() bool { return o.read("marks/"+file) != "" }, patience, poll)
	return done
}

func forwardsCancel(t *testing.T, o openClaw) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.spin(ctx, "cancel.txt")
	assert.False(t, o.invoke("research_stat", object{"path": "a.md"}).IsError, "another module answers meanwhile")
	cancel()
	assert.Eventually(t, func() bool {
		return strings.Contains(o.read(".openclaw/rockpool/audit.jsonl"), `"outcome":"cancelled"`)
	}, patience, poll)
	assert.False(t, o.invoke("probe_data", object{"json": "{}"}).IsError)
}

func restartsADeadHost(t *testing.T, o openClaw) {
	done := o.spin(t.Context(), "death.txt")
	before := o.descendants("rockpool")
	require.NoError(t, syscall.Kill(o.host(), syscall.SIGKILL))
	result := <-done
	assert.True(t, result.IsError)
	assert.Contains(t, result.Content, "outcome unknown")
	o.gone(before...)

	assert.False(t, o.invoke("probe_data", object{"json": "{}"}).IsError)
	assert.Equal(t, "x", o.read("marks/death.txt"), "the call was not tried again")
}

// takesLooseArguments sends each row in a turn, and then with no model.
func takesLooseArguments(t *testing.T, o openClaw) {
	var calls []gateway.Call
	for _, row := range kit.LooseArguments {
		calls = append(calls, call("probe_arguments", gjson.Parse(row.Sent).Value().(object)))
	}
	for i, outcome := range o.turn("main", calls...).Outcomes {
		row, invoked := kit.LooseArguments[i], o.invoke("probe_arguments", calls[i].Args)
		assert.Contains(t, outcome.Shown, row.Answer, row.Sent)
		assert.Contains(t, invoked.Content, row.Answer, row.Sent)
		assert.Equal(t, []bool{row.Refused, row.Refused}, []bool{outcome.Failed, invoked.IsError}, row.Sent)
	}
}

func showsTheSchema(t *testing.T, o openClaw) {
	schema := gjson.ParseBytes(o.turn("main").Schemas["probe_arguments"])
	assert.JSONEq(t, `["text", "ids"]`, schema.Get("required").Raw)
	assert.JSONEq(t, `{"type": "integer", "minimum": 1}`, schema.Get("properties.line").Raw)
	assert.JSONEq(t, `{"type": "array", "items": {"type": "integer"}}`, schema.Get("properties.ids").Raw)
}
