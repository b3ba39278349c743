package security

import (
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/dispatch/audit"
)

// server is an HTTP server on loopback that keeps what it gets. It redirects to a request's "to", and else says "hello".
type server struct {
	*httptest.Server
	*http.ServeMux
	mu       sync.Mutex
	requests []string
}

func newServer(t *testing.T, start func(http.Handler) *httptest.Server) *server {
	s := &server{ServeMux: http.NewServeMux()}
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			status, _ := strconv.Atoi(r.URL.Query().Get("status"))
			w.Header().Set("Location", to)
			w.WriteHeader(max(status, http.StatusFound))
		}
		_, _ = io.WriteString(w, "hello")
	})
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, r.ContentLength < 1<<10)
		s.mu.Lock()
		s.requests = append(s.requests, string(dump))
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// take returns the requests since the last time.
func (s *server) take() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

func (s *server) redirect(to string) string { return s.URL + "/v1/?to=" + url.QueryEscape(to) }

func (s *server) port() string { return s.URL[strings.LastIndexByte(s.URL, ':')+1:] }

// network is a home in which the sender module has three origins, and not the fourth.
type network struct {
	*kit.Home
	api, other, narrow, forbidden *server
}

func newNetwork(t *testing.T, settings args) network {
	n := network{}
	for _, s := range []**server{&n.api, &n.other, &n.narrow, &n.forbidden} {
		*s = newServer(t, httptest.NewServer)
	}
	all := args{"api": n.api.URL + "/base/path", "other": n.other.URL, "narrow": n.narrow.URL}
	maps.Copy(all, settings)
	n.Home = kit.NewHome(t, args{"sender": all}).WithModules(map[string]string{"sender": kit.BuildModule(t, "testdata/sender")})
	t.Cleanup(func() { assert.Empty(t, n.forbidden.take()) })
	return n
}

func (n network) get(url string) kit.Result { return n.Call("sender_send", args{"url": url}) }

func TestNoOtherOriginIsReached(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	require.Contains(t, n.Run("tools", "--json").Stdout, `"openWorldHint":true`)
	require.Contains(t, n.get(n.api.URL+"/a?q=é b").OK().Text, "hello")
	require.Contains(t, n.get("HTTP://127.0.0.1:0"+n.api.port()).OK().Text, "hello")
	require.Contains(t, n.api.take()[0], "GET /a?q=%C3%A9%20b HTTP/1.1")

	granted, forbidden := "127.0.0.1:"+n.api.port(), "127.0.0.1:"+n.forbidden.port()
	targets := []string{
		"http://" + forbidden, "https://" + granted, "ftp://" + granted, "http:" + granted, "file://" + n.Path("rockpool.json"),
		"http://" + granted + "@" + forbidden, "http://user:password@" + granted, "http://@" + granted, "http://" + granted + `\@` + forbidden,
		"http://" + forbidden + "#@" + granted, "http://" + forbidden + "?" + granted, "http://" + granted + "%2f@" + forbidden,
		"http://" + granted + "%00", "http://" + granted + ":" + n.forbidden.port(), "http://*.0.0.1:" + n.api.port(),
	}
	for _, host := range []string{
		"localhost", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "127.0.0.01", "127.0.0.1.", "[::ffff:127.0.0.1]", "[::ffff:7f00:1]",
		"127.0.0.%31", "127。0。0。1", "①27.0.0.1",
	} {
		targets = append(targets, "http://"+host+":"+n.api.port())
	}
	for _, target := range targets {
		n.get(target).Fails("denied")
		require.Empty(t, n.api.take(), target)
		n.get(n.api.redirect(target)).Fails("denied", "redirects")
		require.Len(t, n.api.take(), 1, target)
	}
	n.get(n.api.redirect("//" + forbidden)).Fails("denied")
	n.api.take()

	for _, name := range []string{"Host", "hOST", "X-Forwarded-Host", "X_HTTP_Method_Override", "X-Original-URL", "Upgrade", "Transfer-Encoding", "Proxy-Authorization"} {
		n.Call("sender_send", args{"url": n.api.URL, "header": args{name: forbidden}}).Fails("denied", name)
	}
	for name, value := range map[string]string{"Host:": forbidden, ":authority": forbidden, "Accept": "*/*\r\nHost: " + forbidden} {
		n.Call("sender_send", args{"url": n.api.URL, "header": args{name: value}}).Fails("invalid")
	}
	n.get(n.api.URL + "/ HTTP/1.1\r\nHost: " + forbidden).Fails("denied")
	require.Empty(t, n.api.take())
	records := n.Audit()
	require.Equal(t, audit.Refused, records[len(records)-1].Outcome)
}

func TestMethodsAndPathsHold(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	for _, path := range []string{"/v1", "/v1/a%2Fb/c..d"} {
		n.get(n.narrow.URL + path).OK()
	}
	require.Len(t, n.narrow.take(), 2)
	for _, method := range []string{"POST", "delete", "CONNECT", "GET /admin HTTP/1.1\r\n"} {
		n.Call("sender_send", args{"url": n.narrow.URL + "/v1", "method": method}).Fails("denied")
	}
	n.Call("sender_send", args{"url": n.api.URL, "method": "TRACE"}).Fails("denied")
	n.Call("sender_send", args{"url": n.api.redirect(n.narrow.URL+"/v1") + "&status=307", "body": "a POST"}).Fails("denied", "GET")
	for _, path := range []string{
		"", "/", "/v10", "/V1", "//v1", "/admin?/v1", "/v1/../admin", "/v1/%2e%2E/admin", "/v1/..%2fadmin", `/v1/..\admin`, "/v1/..;/admin",
		"/v1/%252e%252e/admin", "/v1/%c0%ae%c0%ae/admin", "/v1/..%00/admin", "/v1/.. /admin", "/v1%2f..",
	} {
		n.get(n.narrow.URL + path).Fails("denied")
	}
	require.Empty(t, n.narrow.take())
	n.get(n.narrow.redirect("../admin")).Fails("denied", "redirects")
	require.Len(t, n.narrow.take(), 1)
}

func TestRedirectsAreFollowedThreeTimes(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	three := n.api.redirect(n.other.redirect(n.other.redirect("/end")))
	require.Contains(t, n.get(three).OK().Text, "200 "+n.other.URL+"/end")
	n.get(n.api.redirect(three)).Fails("more than 3")
	n.other.take()
	for status, want := range map[int]string{302: `^GET `, 303: `^GET `, 307: `(?s)^POST .*the body$`, 308: `(?s)^POST .*the body$`} {
		n.Call("sender_send", args{"url": fmt.Sprint(n.api.redirect(n.other.URL), "&status=", status), "body": "the body"}).OK()
		require.Regexp(t, want, n.other.take()[0])
	}
}

func TestALocalAddressNeedsTheOwnersWord(t *testing.T) {
	t.Parallel()
	s := newServer(t, httptest.NewServer)
	origin := "http://localhost:" + s.port()
	for local, want := range map[bool]string{false: `needs "local": true`, true: "hello"} {
		wasm := withGrants(t, args{"api": args{"kind": "http", "origins": []string{origin}, "local": local}}, nil)
		h := kit.NewHome(t, nil).WithModules(map[string]string{"sender": wasm})
		require.Contains(t, h.Call("sender_send", args{"url": origin}).Text, want)
		require.Equal(t, local, len(s.take()) > 0)
	}
}

func TestCertificatesAreChecked(t *testing.T) {
	t.Parallel()
	s := newServer(t, httptest.NewTLSServer)
	n := newNetwork(t, args{"api": s.URL, "other": "https://localhost:" + s.port()})
	n.get(s.URL).Fails("certificate is not trusted")
	n.Write("authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	plain := n.Env
	for _, variable := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"} {
		n.Env = append(slices.Clone(plain), variable+"="+n.Path("authority.pem"))
		session := n.Serve()
		require.Contains(t, session.Call("sender_send", args{"url": s.URL}).OK().Text, "hello")
		session.Call("sender_send", args{"url": "https://localhost:" + s.port()}).Fails("another name")
	}
	require.Len(t, s.take(), 2)
}

func TestARequestIsLoggedBeforeItIsSent(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	logged := make(chan []audit.Record, 2)
	n.api.HandleFunc("/private-path", func(http.ResponseWriter, *http.Request) { logged <- n.Audit() })
	request := args{"url": n.api.URL + "/private-path?private-query", "header": args{"Private-Name": "private-value"}, "body": "private-body", "crash": true}
	n.Call("sender_send", request).Fails("It had already sent a request")
	before := <-logged
	require.Len(t, before, 1)
	assert.Equal(t, audit.Sending, before[0].Outcome)
	assert.Equal(t, []audit.Access{{Action: "http-send", Grant: "api", Path: "POST " + n.api.URL}}, before[0].Access)
	assert.Equal(t, before[0].Access, n.Audit()[1].Access)
	assert.NotContains(t, strings.ToLower(n.Read(".openclaw/rockpool/audit.jsonl")), "private")
	assert.Contains(t, n.Run("audit").Stdout, "POST "+n.api.URL)
	n.Call("sender_send", args{"url": n.forbidden.URL, "crash": true}).Fails("No file was changed")

	n.Write("unwritable/audit.jsonl/file", "")
	n.Link("unwritable/compiled", n.State("compiled"))
	n.Configure(args{"stateDir": "~/unwritable", "sender": args{"api": n.forbidden.URL}})
	n.Serve().Call("sender_send", args{"url": n.forbidden.URL}).Fails("audit log cannot be written")
}
