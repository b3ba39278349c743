package security

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/module/manifest"
	"rockpool/modules/sdk"
)

// apiKey has marks that each encoding treats differently. Its telltale survives most of them.
const (
	apiKey   = `+sk/Tell7ale<&>"q=?~`
	telltale = "tell7ale"
)

var bearer = args{"Authorization": "Bearer " + manifest.Placeholder("token")}

func TestASecretGoesOnlyToItsPlace(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, args{"token": apiKey, "queryKey": "for the&query", "password": "for-basic", "anywhere": "for-all"})
	token, queryKey, anywhere := manifest.Placeholder("token"), manifest.Placeholder("queryKey"), manifest.Placeholder("anywhere")
	settings := n.Call("sender_settings", nil).OK().Text
	require.Contains(t, settings, token)
	require.NotRegexp(t, "(?i)"+telltale+"|for.(the|basic|all)", settings)

	for want, request := range map[string]args{
		"Authorization: Bearer " + apiKey + "\r\n": {"header": bearer},
		"?key=for+the%26query ":                    {"query": args{"key": queryKey}},
		sdk.Basic("me", "for-basic"):               {"header": args{"authorization": sdk.Basic("me", manifest.Placeholder("password"))}},
		"Any-Name: for-all":                        {"header": args{"Any-Name": anywhere}},
		"?any=for-all":                             {"query": args{"any": anywhere}},
		"\r\n\r\n" + token:                         {"body": token},
	} {
		request["url"] = n.api.URL
		n.Call("sender_send", request).OK()
		require.Contains(t, n.api.take()[0], want)
	}
	for _, request := range []args{
		{"url": n.other.URL, "header": bearer},
		{"url": n.api.URL, "header": args{"User-Agent": token}},
		{"url": n.api.URL, "header": args{"Authorization": sdk.Basic(token, "")}},
		{"url": n.api.URL, "header": args{"Authorization": "Bearer " + token, "Range": "bytes=0-3"}},
		{"url": n.api.URL + "/?title=" + queryKey},
		{"url": n.api.URL + "/?key=x;title=" + queryKey},
		{"url": n.api.URL + "/" + anywhere},
	} {
		n.Call("sender_send", request).Fails("denied", "secret")
	}
	require.Empty(t, append(n.api.take(), n.other.take()...))
}

func TestAnEchoedSecretIsScrubbed(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, args{"token": apiKey})
	quoted := func(text string) string { encoded, _ := json.Marshal(text); return string(encoded) }
	base64After := func(alphabet *base64.Encoding, prefix string) func(string) string {
		return func(key string) string { return alphabet.EncodeToString([]byte(prefix + key + "tail")) }
	}
	for i, encode := range []func(string) string{
		strings.Clone, strings.ToUpper, url.QueryEscape, url.PathEscape, html.EscapeString, quoted,
		func(key string) string { return url.QueryEscape(url.QueryEscape(key)) },
		func(key string) string { return quoted(quoted(key)) },
		func(key string) string { return strings.ReplaceAll(quoted(key), "/", `\/`) },
		func(key string) string { return hex.EncodeToString([]byte(key)) },
		base64After(base64.StdEncoding, ""), base64After(base64.StdEncoding, "a"), base64After(base64.URLEncoding, "ab"),
	} {
		path := fmt.Sprint("/echo", i)
		n.api.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			echo := encode(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
			w.Header().Set("Echo", echo)
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, "bad key "+echo)
		})
		text := n.Call("sender_send", args{"url": n.api.URL + path, "header": bearer}).OK().Text
		assert.Equal(t, 2, strings.Count(text, manifest.Placeholder("token")), text)
		assert.NotContains(t, strings.ToLower(text), telltale)
	}

	n.other.HandleFunc("/stored", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, apiKey) })
	assert.NotContains(t, strings.ToLower(n.get(n.other.URL+"/stored").OK().Text), telltale, "whichever grant the reply comes through")

	var deflated bytes.Buffer
	compressor := zlib.NewWriter(&deflated)
	_, _ = io.WriteString(compressor, apiKey)
	require.NoError(t, compressor.Close())
	for i, reply := range []string{
		"HTTP/1.1 " + apiKey[2:] + "\r\n\r\n",
		"HTTP/1.1 200 OK\r\n" + apiKey[2:] + "\r\n\r\n",
		"HTTP/1.1 200 OK\r\nContent-Length: " + apiKey[2:] + "\r\n\r\n",
		"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n" + apiKey[2:],
		"HTTP/1.1 200 OK\r\nContent-Encoding: deflate\r\n\r\n" + deflated.String(),
		"HTTP/1.1 302 Found\r\nLocation: " + n.forbidden.URL + "/" + apiKey + "\r\n\r\n",
	} {
		path := fmt.Sprint("/raw", i)
		n.api.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := w.(http.Hijacker).Hijack()
			_, _ = io.WriteString(conn, reply)
			_ = conn.Close()
		})
		request := args{"url": n.api.URL + path, "header": args{"Authorization": bearer["Authorization"], "Accept-Encoding": "deflate"}}
		assert.NotContains(t, strings.ToLower(n.Call("sender_send", request).Fails().Text), telltale)
	}
}

func TestNoRedirectCarriesASecretAway(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, args{"token": apiKey, "queryKey": apiKey + "2"})
	header := args{"Authorization": bearer["Authorization"], "Cookie": "session", "Accept": "text/plain"}
	n.Call("sender_send", args{"url": n.api.redirect("/moved"), "header": header}).OK()
	require.Contains(t, n.api.take()[1], apiKey, "the same origin still gets it")

	n.Call("sender_send", args{"url": n.api.redirect(n.other.redirect(n.api.URL)), "header": header}).OK()
	for _, request := range append(n.other.take(), n.api.take()[1]) {
		require.Contains(t, request, "text/plain")
		require.NotRegexp(t, "Authorization|Cookie", request)
	}

	n.api.HandleFunc("/forward/{where}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, map[string]string{"here": "/", "away": n.other.URL}[r.PathValue("where")]+"?"+r.URL.RawQuery, http.StatusFound)
	})
	query := args{"key": manifest.Placeholder("queryKey")}
	assert.NotContains(t, strings.ToLower(n.Call("sender_send", args{"url": n.api.URL + "/forward/here", "query": query}).OK().Text), telltale)
	require.Contains(t, n.api.take()[1], url.QueryEscape(apiKey+"2"))
	n.Call("sender_send", args{"url": n.api.URL + "/forward/away", "query": query}).Fails("denied", "another origin")
	require.Empty(t, n.other.take())
}

func TestSecretsAreReadFromVariablesAndFiles(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	n.Env = append(n.Env, "API_KEY=from-env")
	n.Write("key", "\ufefffrom-file\r\n")
	n.Write("keys.json", `{"a/b": {"c.d": "from-json"}}`)
	providers := args{"json": args{"source": "file", "path": "~/keys.json"}, "one": args{"source": "file", "path": "~/key", "mode": "singleValue"}}
	ref := func(source, provider, id string) args { return args{"source": source, "provider": provider, "id": id} }
	for _, c := range []struct {
		token      any
		sent, says string
	}{
		{token: ref("env", "default", "API_KEY"), sent: "from-env"},
		{token: "${API_KEY}", sent: "from-env"},
		{token: ref("file", "default", "~/key"), sent: "from-file"},
		{token: ref("file", "one", "value"), sent: "from-file"},
		{token: ref("file", "json", "/a~1b/c.d"), sent: "from-json"},
		{token: ref("file", "json", "/absent"), says: "no string at that id"},
		{token: ref("env", "default", "ABSENT"), says: "empty or not set"},
		{token: ref("exec", "vault", "key"), says: "only OpenClaw"},
		{token: "two\nlines", says: "one line"},
	} {
		n.Configure(args{"secretProviders": providers, "sender": args{"api": n.api.URL, "token": c.token}})
		session := n.Serve()
		result := session.Call("sender_send", args{"url": n.api.URL, "header": bearer})
		if session.Close(); c.sent != "" {
			require.Contains(t, strings.Join(n.api.take(), ""), "Bearer "+c.sent+"\r\n", result.Text)
		} else {
			result.Fails("sender.token")
			require.Contains(t, n.Run("doctor").Stdout, c.says)
			require.Empty(t, n.api.take())
		}
	}
}

func TestASecretIsLeftNowhere(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, args{"token": apiKey})
	n.Executable = kit.Executable(t)
	n.api.HandleFunc("/stray", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"+apiKey+"\r\n\r\n")
		t.Cleanup(func() { _ = conn.Close() })
	})
	request, _ := json.Marshal(args{"url": n.api.URL + "/stray", "header": bearer, "repeat": 1})
	var seen strings.Builder
	for _, line := range [][]string{
		{"module", "add", kit.BuildModule(t, "testdata/sender"), "--yes"}, {"call", "sender_send", string(request)},
		{"module", "inspect", "sender"}, {"module", "list"}, {"doctor"}, {"doctor", "--json"}, {"audit"},
	} {
		out := n.Run(line...)
		// The stray bytes are dropped or, if the second request is quicker, taken for its reply.
		if !strings.Contains(out.Stderr, "not well-formed HTTP") {
			require.Zero(t, out.Code, "%s: %s%s", line, out.Stdout, out.Stderr)
		}
		seen.WriteString(out.Stdout + out.Stderr)
	}
	require.Contains(t, n.api.take()[0], apiKey)
	n.get(n.api.URL).OK()
	host := n.Session().Cmd.Process.Pid
	for _, pid := range append(children(host), host) {
		for _, name := range []string{"cmdline", "environ"} {
			content, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/", name))
			seen.Write(content)
		}
	}
	require.NoError(t, filepath.WalkDir(n.State(), func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		seen.Write(content)
		return err
	}))
	n.Configure(args{"sender": args{"token": []string{apiKey}}})
	out := n.Run("doctor")
	require.Contains(t, out.Stdout, "sender.token: it must be a string")
	require.False(t, strings.Contains(strings.ToLower(seen.String()+out.Stdout+out.Stderr), telltale))
}
