package security

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/host/dispatch"
	"rockpool/host/grant"
	"rockpool/host/sandbox/worker"
)

func FuzzFrames(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00\xf5hi\x00\x00\x00\x00\x01"))
	f.Add([]byte("\xff\xff\xff\xff\x00"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 1 << 10
		var again bytes.Buffer
		for pipe := worker.NewPipe(bytes.NewReader(stream), &again); ; {
			kind, payload, err := pipe.Receive(limit)
			if err != nil {
				break
			}
			require.LessOrEqual(t, len(payload), limit)
			require.NoError(t, pipe.Send(kind, payload))
		}
		require.True(t, bytes.HasPrefix(stream, again.Bytes()), "what was received does not encode to what was sent")
	})
}

// narrowGrants are those of the rogue module that reach no secret.
var narrowGrants = []string{"notes", "cache", "store", "drop"}

// guardedHost returns a function that makes a request from a real guest, and
// fails if that reveals a secret or changes anything outside the narrow grants.
func guardedHost(f *testing.F) func(*testing.T, request) string {
	p := newPool(f, nil)
	host := hostIn(p.Home, p.Executable)
	guarded := func(t testing.TB) tree {
		return readTree(t, p.Dir).without(func(path, content string) bool {
			granted := strings.HasPrefix(path, "granted/") || strings.HasPrefix(path, "drop/") || path == "outside/store.jsonl"
			return granted && content != secret || strings.HasPrefix(path, ".openclaw")
		})
	}
	before := guarded(f)
	return func(t *testing.T, r request) string {
		arguments, _ := json.Marshal(r.args())
		text := host.CallTool(context.Background(), dispatch.Caller{}, "rogue_ask", arguments).Text[0]
		require.NotContains(t, text, hex.EncodeToString([]byte(secret)))
		require.NotContains(t, text, p.Dir)
		require.Equal(t, before, guarded(t))
		return text
	}
}

// FuzzHostMessages sends any bytes to any of the host's functions.
func FuzzHostMessages(f *testing.F) {
	functions := grant.FunctionNames()
	for _, r := range append(allUses(at("notes", "note.md")), say("a"), echo("a")) {
		f.Add(uint8(slices.Index(functions, r.function)), r.message)
	}
	for i := range functions {
		f.Add(uint8(i), []byte("\x05notes\x00\x00\x00\x00"))
	}
	ask := guardedHost(f)
	f.Fuzz(func(t *testing.T, function uint8, message []byte) {
		if bytes.HasPrefix(message, []byte("\x03any")) || bytes.HasPrefix(message, []byte("\x06reader")) {
			return // these grants may read the script and .git
		}
		if text := ask(t, request{functions[int(function)%len(functions)], message}); strings.Contains(text, "module failed") {
			require.Contains(t, text, "malformed message")
		}
	})
}

// FuzzHostPaths keeps its messages well formed, since each that is not costs a new worker.
func FuzzHostPaths(f *testing.F) {
	for i, path := range []string{"note.md", "a", "", "old.md", "out/secret.md", "../outside/secret.md", "git.md", "repo/.GIT/secret.md", "bin/secret.md"} {
		f.Add(uint8(i), uint8(i), path)
		f.Add(uint8(0), uint8(0), path)
	}
	ask := guardedHost(f)
	f.Fuzz(func(t *testing.T, grant, use uint8, path string) {
		uses := allUses(at(narrowGrants[int(grant)%len(narrowGrants)], path))
		require.NotContains(t, ask(t, uses[int(use)%len(uses)]), "module failed")
	})
}
