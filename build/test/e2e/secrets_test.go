package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/module/manifest"
)

// The gateway has the first in its environment as SENDER_KEY, and the second in a file.
const keyInVariable, keyInFile = "sk-tell7ale-variable", "sk-tell7ale-file"

// keyServer echoes the keys that it is sent.
type keyServer struct {
	*httptest.Server
	received chan string
}

func newKeyServer(t *testing.T) keyServer {
	received := make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys := r.Header.Get("Authorization") + " " + r.URL.Query().Get("key")
		received <- keys
		_, _ = io.WriteString(w, keys)
	}))
	t.Cleanup(server.Close)
	return keyServer{server, received}
}

func (server keyServer) takesSecretRefs(t *testing.T, o openClaw) {
	file := filepath.Join(o.Home, "keys.json")
	require.NoError(t, os.WriteFile(file, []byte(`{"sender": "`+keyInFile+`"}`), 0o600))
	o.cli("rockpool", "module", "add", kit.BuildModule(t, "../security/testdata/sender"), "--yes")
	patch := withSettings(object{"sender": object{
		"api":      server.URL,
		"token":    object{"source": "env", "provider": "default", "id": "SENDER_KEY"},
		"queryKey": object{"source": "file", "provider": "keys", "id": "/sender"},
		"password": "sk-tell7ale-plain",
	}})
	patch["secrets"] = object{"providers": object{"keys": object{"source": "file", "path": file}}}
	o.configure(patch)
	server.keepsASecret(t, o)
}

func (server keyServer) keepsASecret(t *testing.T, o openClaw) {
	request := object{
		"url": server.URL, "header": object{"Authorization": manifest.Placeholder("token")}, "query": object{"key": manifest.Placeholder("queryKey")},
	}
	seen := string(o.invoke("sender_send", request).Content) + string(o.invoke("sender_settings", object{}).Content)
	encoded, _ := json.Marshal(request)
	seen += o.cli("rockpool", "call", "sender_send", string(encoded))
	require.Len(t, server.received, 2, seen)
	for range 2 {
		assert.Equal(t, keyInVariable+" "+keyInFile, <-server.received)
	}
	assert.Contains(t, seen, manifest.Placeholder("password"))

	var settingsPage json.RawMessage
	require.NoError(t, o.RPC("config.get", object{}, &settingsPage))
	places := map[string]string{"results": seen, "settings page": string(settingsPage), "log": o.Log(), "audit log": o.read(".openclaw/rockpool/audit.jsonl")}
	for _, pid := range append(o.descendants("rockpool"), o.host()) {
		environment, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/environ"))
		command := processes(t)[pid].command
		places[command] += command + string(environment)
	}
	for place, text := range places {
		assert.False(t, strings.Contains(text, "sk-tell7ale"), place)
	}
}
