package mcp_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"rockpool/build/test/kit"
)

const token = "4f1d0c9e"

// listen starts `rockpool serve --http` on a free port, and returns its URL.
func listen(t *testing.T, h *kit.Home, flags ...string) string {
	h.Write("token", "\ufeff"+token+"\r\n")
	cmd := h.Cmd(append([]string{"serve", "--http", "127.0.0.1:0", "--token-file", "token"}, flags...)...)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, cmd.Wait())
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	url, found := strings.CutPrefix(strings.TrimSpace(line), "rockpool: serving MCP at ")
	require.True(t, found, line)
	return url
}

func TestTheTypeScriptClientListsAndCallsTools(t *testing.T) {
	h := kit.NewHome(t, nil)
	script, err := filepath.Abs("testdata/client.mjs")
	require.NoError(t, err)
	for _, args := range [][]string{{"stdio", h.Executable, "serve"}, {"http", listen(t, h), token}} {
		ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
		cmd := exec.CommandContext(ctx, "env", append([]string{"node", script, kit.NodePackage(t, "@modelcontextprotocol/sdk")}, args...)...)
		cmd.Env = h.Env
		output, err := cmd.CombinedOutput()
		stop()
		require.NoError(t, err, "%s", output)
		got := gjson.ParseBytes(output)
		assert.True(t, got.Get(`tools.#(name=="research_read_file").annotations.readOnlyHint`).Bool())
		assert.JSONEq(t, `{"content":[{"type":"text","text":"Sent over `+args[0]+`: é🎉"}]}`, got.Get("read").Raw)
		assert.True(t, got.Get("refused.isError").Bool())
	}
}

func TestHTTPAdmitsOnlyItsOwnClients(t *testing.T) {
	url := listen(t, kit.NewHome(t, nil))
	own := strings.TrimSuffix(url, "/mcp")
	for name, c := range map[string]struct {
		method, header, value, padding string
		want                           int
	}{
		"the token":         {want: http.StatusOK},
		"its own origin":    {header: "Origin", value: own, want: http.StatusOK},
		"20 MiB":            {padding: strings.Repeat(" ", 20<<20), want: http.StatusOK},
		"33 MiB":            {padding: strings.Repeat(" ", 33<<20), want: http.StatusRequestEntityTooLarge},
		"no token":          {header: "Authorization", want: http.StatusUnauthorized},
		"no token to a GET": {method: "GET", header: "Authorization", want: http.StatusUnauthorized},
		"part of the token": {header: "Authorization", value: "Bearer " + token[:4], want: http.StatusUnauthorized},
		"another scheme":    {header: "Authorization", value: "Basic " + token, want: http.StatusUnauthorized},
		"another site":      {header: "Origin", value: "https://example.com", want: http.StatusForbidden},
		"another port":      {method: "GET", header: "Origin", value: "http://127.0.0.1:1", want: http.StatusForbidden},
		"an opaque origin":  {header: "Origin", value: "null", want: http.StatusForbidden},
		"a rebound name":    {header: "Host", value: "example.com", want: http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), "POST", url, strings.NewReader(c.padding+hello("2025-06-18")))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		if c.header != "" {
			request.Header.Set(c.header, c.value)
		}
		if request.Host = request.Header.Get("Host"); c.method != "" {
			request.Method = c.method
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err, name)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		assert.Equal(t, c.want, response.StatusCode, "%s: %s", name, body)
	}
}

type withToken struct{ http.RoundTripper }

func (w withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+token)
	return w.RoundTripper.RoundTrip(request)
}

func TestHTTPOverTLSInTheLatestRevision(t *testing.T) {
	h := kit.NewHome(t, nil)
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	h.Write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	h.Write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.StreamableClientTransport{
		Endpoint:   listen(t, h, "--tls-cert", "cert.pem", "--tls-key", "key.pem", "--structured"),
		HTTPClient: &http.Client{Transport: withToken{lender.Client().Transport}},
	}, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()
	assert.GreaterOrEqual(t, session.InitializeResult().ProtocolVersion, "2026-07-28")
	content := strings.Repeat("x", 15<<20)
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "research_write_file", Arguments: kit.Args{"path": "a.md", "content": content}})
	require.NoError(t, err)
	assert.Equal(t, "a.md", result.StructuredContent.(kit.Args)["path"])
	assert.Len(t, h.Read("research/notes/a.md"), len(content))
}

func TestUnsafeHTTPFlagsAreRefused(t *testing.T) {
	h := kit.NewHome(t, nil)
	h.Write("token", token)
	h.Write("empty", "\n")
	for flags, want := range map[string]string{
		"--http 127.0.0.1:0":                              "token-file",
		"--http 127.0.0.1:0 --token-file empty":           "one token",
		"--http 127.0.0.1:0 --token-file token --gateway": "gateway",
		"--http 0.0.0.0:0 --token-file token":             "--tls-cert",
		"--http :0 --token-file token":                    "--tls-cert",
		"--http 8765 --token-file token":                  "such as 127.0.0.1:8765",
		"--tls-cert a --tls-key b":                        "need --http",
	} {
		out := h.Run(append([]string{"serve"}, strings.Fields(flags)...)...)
		assert.Equal(t, 2, out.Code, flags)
		assert.Contains(t, out.Stderr, want, flags)
	}
}
