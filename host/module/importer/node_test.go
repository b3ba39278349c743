package importer_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"rockpool/build/test/kit"
)

func TestGlobalsAndModulesGiveWhatNodeGives(t *testing.T) {
	pair := make(chan bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/missing":
			w.WriteHeader(http.StatusNotFound)
		case "/moved":
			http.Redirect(w, r, "/here", http.StatusFound)
		case "/never":
			<-r.Context().Done()
		case "/pair":
			select {
			case pair <- true:
			case <-pair:
			case <-r.Context().Done():
			}
		}
		_ = json.NewEncoder(w).Encode(kit.Args{
			"method": r.Method, "path": r.RequestURI, "body": body, "type": r.Header.Get("Content-Type"), "case": r.Header.Get("X-Case"), "accept": r.Header.Get("Accept"),
		})
	}))
	defer server.Close()
	h, settings := newHome(t), kit.Args{"url": server.URL}
	report, _ := h.install(testdata(t, "compatible"), "--origin", "url")
	assert.NotContains(t, report, "do not work")
	h.Configure(kit.Args{"compatible": settings})

	want := gjson.Parse(inNode(t, testdata(t, "compatible/index.js"), settings, "run_cases", kit.Args{})).Map()
	got := gjson.Parse(h.Call("run_cases", kit.Args{}).OK().Text).Map()
	require.Greater(t, len(want), 40)
	for name, result := range want {
		assert.NotContains(t, result.Raw, "BROKEN", name)
		assert.Equal(t, result.Value(), got[name].Value(), name)
	}
}

// service answers like Ollama and like Graphiti, and reports each request.
func service(t *testing.T, address string) (requests chan string) {
	requests = make(chan string, 16)
	listener, err := net.Listen("tcp", address)
	require.NoError(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("Authorization"), string(body))
		if gjson.GetBytes(body, "query").Str == "fail" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, `{"results":[{"title":"Crabs","url":"https://example.com/","content":"Tidepool café"}],"title":"Crabs","links":["a"],
			"facts":[{"name":"EATS","fact":"Crabs eat algae","valid_at":"2026-01-02"}]}`)
	})}}
	server.Start()
	t.Cleanup(server.Close)
	return requests
}

func sameAsInNode(t *testing.T, h home, plugin string, settings kit.Args, requests chan string, tool string, args kit.Args) string {
	t.Helper()
	want := inNode(t, filepath.Join(plugin, "index.ts"), settings, tool, args)
	require.Len(t, requests, 1)
	wantRequest := <-requests
	assert.Equal(t, want, h.Call(tool, args).Text)
	require.Len(t, requests, 1)
	assert.Equal(t, wantRequest, <-requests)
	return want + wantRequest
}

func TestOllamaWebSearch(t *testing.T) {
	h, plugin, requests := newHome(t), kit.NodePackage(t, "@ollama/openclaw-web-search"), service(t, "127.0.0.1:11434")
	assert.Contains(t, h.tryImport(plugin).Stdout, "did not grant:\n  - --origin http://127.0.0.1:11434\n")
	h.install(plugin, "--origin", "http://127.0.0.1:11434")
	assert.Contains(t, sameAsInNode(t, h, plugin, nil, requests, "ollama_web_search", kit.Args{"query": "crabs & café"}), "Tidepool café")
	assert.Contains(t, sameAsInNode(t, h, plugin, nil, requests, "ollama_web_search", kit.Args{"query": "fail"}), "failed (502)")
	assert.Contains(t, sameAsInNode(t, h, plugin, nil, requests, "ollama_web_fetch", kit.Args{"url": "https://example.com/"}), "# Crabs")
}

func TestGraphiti(t *testing.T) {
	h, plugin, requests := newHome(t), kit.NodePackage(t, "@robertogongora/graphiti"), service(t, "127.0.0.1:18100")
	report, consent := h.install(plugin, "--secret", "apiKey=url")
	for _, lost := range []string{"the hook after_tool_call", "the hook session_start", "the service graphiti", "the context engine graphiti"} {
		assert.Contains(t, report, lost)
		assert.Contains(t, consent, lost)
	}
	settings := kit.Args{"url": "http://127.0.0.1:18100", "apiKey": "sk-0123456789abcdef"}
	h.Configure(kit.Args{"graphiti": settings})
	both := sameAsInNode(t, h, plugin, settings, requests, "graphiti_search", kit.Args{"query": "crabs"})
	assert.Contains(t, both, "Crabs eat algae")
	assert.Contains(t, both, "Bearer sk-0123456789abcdef")
	assert.Contains(t, h.Command("/graphiti").OK().Text, "Graphiti")
}
