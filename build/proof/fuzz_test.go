package proof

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
	"rockpool/host/worker"
	"rockpool/wit"
)

func FuzzFrames(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00\xf5hi\x00\x00\x00\x00\x01"))
	f.Add([]byte("\xff\xff\xff\xff\x00"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 1 << 10
		var again bytes.Buffer
		for pipe := worker.NewPipe(bytes.NewReader(stream), &again); ; {
			kind, payload, err := pipe.Receive(nil, limit)
			if err != nil {
				break
			}
			require.LessOrEqual(t, len(payload), limit)
			require.NoError(t, pipe.Send(kind, payload))
		}
		require.True(t, bytes.HasPrefix(stream, again.Bytes()), "what was received does not encode to what was sent")
	})
}

// FuzzHostFunctions sends any bytes from a real guest to any of the host's functions.
func FuzzHostFunctions(f *testing.F) {
	// These two grants may read the script and .git, which the others must not.
	const unlimited, reader = "\x03any", "\x06reader"
	functions := wit.Imports()
	for _, target := range []wit.Target{at("notes", "note.md"), at("notes", "out/secret.md"), at("notes", "git.md"), at("cache", "a"), at("store", ""), at("drop", "old.md")} {
		for _, r := range allUses(target) {
			f.Add(uint8(slices.Index(functions, r.function)), r.message)
		}
	}
	for _, r := range []request{say("a"), echo("a")} {
		f.Add(uint8(slices.Index(functions, r.function)), r.message)
	}
	p := newPool(f, nil)
	host := hostIn(p.Home, p.Executable)
	guarded := func(t testing.TB) tree {
		return readTree(t, p.Dir).without(func(path, content string) bool {
			granted := strings.HasPrefix(path, "granted/") || strings.HasPrefix(path, "drop/") || path == "outside/store.jsonl"
			return granted && content != secret || strings.HasPrefix(path, ".openclaw")
		})
	}
	before := guarded(f)
	f.Fuzz(func(t *testing.T, function uint8, message []byte) {
		if bytes.Contains(message, []byte(unlimited)) || bytes.Contains(message, []byte(reader)) {
			return
		}
		arguments, _ := json.Marshal(request{functions[int(function)%len(functions)], message}.args())
		result := host.CallTool(context.Background(), dispatch.Caller{}, "rogue_ask", arguments)
		require.NotContains(t, result.Text[0], hex.EncodeToString([]byte(secret)))
		require.NotContains(t, result.Text[0], p.Dir)
		if strings.HasPrefix(result.Text[0], "The rogue module failed") {
			require.Contains(t, result.Text[0], "malformed message")
		}
		require.Equal(t, before, guarded(t))
	})
}
