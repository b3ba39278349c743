package security

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// hang sends a reply's start and no more, and tells when the client has gone.
func hang(gone chan<- struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		gone <- struct{}{}
	}
}

func awaitClose(t *testing.T, gone <-chan struct{}) {
	t.Helper()
	select {
	case <-gone:
	case <-time.After(time.Minute):
		t.Fatal("the connection is still open")
	}
}

func TestRepliesEndAtTheirLimits(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	zeros := make([]byte, 1<<20)
	var member bytes.Buffer
	compressor := gzip.NewWriter(&member)
	_, _ = compressor.Write(zeros)
	require.NoError(t, compressor.Close())
	forever := func(encoding string, part []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			for err := error(nil); err == nil; {
				_, err = w.Write(part)
			}
		}
	}
	n.api.Handle("/endless", forever("identity", zeros))
	n.api.Handle("/bomb", forever("gzip", member.Bytes()))
	n.api.HandleFunc("/compressed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(bytes.Repeat(member.Bytes(), 16))
	})
	n.api.HandleFunc("/headers", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Long", strings.Repeat("x", 1<<20)) })
	n.api.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999") })

	for range 10 {
		n.get(n.api.URL+"/endless").Fails("too-large", "16 MiB")
		n.get(n.api.URL+"/bomb").Fails("too-large", "16 MiB")
	}
	n.Call("sender_race", args{"urls": slices.Repeat([]string{n.api.URL + "/bomb"}, 32), "all": true}).Fails("over the limit")
	n.get(n.api.URL+"/headers").Fails("too-large", "64 KiB")
	n.get(n.api.URL + "/cut").Fails("ended before the whole reply")
	peakKiB, err := strconv.Atoi(status(n.Session().Cmd.Process.Pid, "VmHWM"))
	require.NoError(t, err)
	t.Logf("the host's peak: %d MiB", peakKiB>>10)
	require.Less(t, peakKiB>>10, 256)
	require.Equal(t, "200 16777216", n.Call("sender_send", args{"url": n.api.URL + "/compressed", "brief": true}).OK().Text)
}

func TestSlowRepliesEndAtTheirDeadline(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, args{"timeoutMs": 3000})
	gone := make(chan struct{}, 4)
	n.api.Handle("/slow", hang(gone))
	n.Call("sender_send", args{"url": n.api.URL + "/slow", "timeout": 1000}).Fails("timeout", "did not answer in time")
	awaitClose(t, gone)
	n.get(n.api.URL+"/slow").Fails("time limit", "It had already sent a request")
	awaitClose(t, gone)
	n.api.HandleFunc("/switch", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		t.Cleanup(func() { _ = conn.Close() })
	})
	n.get(n.api.URL + "/switch").Fails("another protocol")
	n.get(n.api.URL).OK()
}

func TestRequestsAreCounted(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	n.Call("sender_send", args{"url": n.narrow.URL + "/v1", "method": "GET", "bodyMiB": 2}).Fails("too-large", "1 MiB")
	n.Call("sender_send", args{"url": n.narrow.URL + "/v1", "repeat": 100}).Fails("3 requests a call")
	n.get(n.narrow.redirect(n.narrow.redirect(n.narrow.redirect("/v1")))).Fails("3 requests a call")
	n.Call("sender_send", args{"url": n.narrow.URL + "/v1", "repeat": 2}).OK()
	n.Call("sender_send", args{"url": n.narrow.URL + "/v1", "repeat": 2}).Fails("10 requests a minute")
	require.Len(t, n.narrow.take(), 10)
	n.Call("sender_race", args{"urls": slices.Repeat([]string{n.api.URL}, 33), "all": true}).Fails("32 requests in flight")
}

func TestSeveralRequestsAtOnce(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, nil)
	var arrived sync.WaitGroup
	arrived.Add(3)
	n.api.HandleFunc("/together", func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		_, _ = io.WriteString(w, r.URL.RawQuery)
	})
	together := n.api.URL + "/together?"
	require.Equal(t, "a b c", n.Call("sender_race", args{"urls": []string{together + "a", together + "b", together + "c"}, "all": true}).OK().Text)

	gone, started := make(chan struct{}, 4), make(chan struct{}, 4)
	n.api.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) { started <- struct{}{}; hang(gone)(w, r) })
	n.api.HandleFunc("/quick", func(w http.ResponseWriter, _ *http.Request) { <-started; _, _ = io.WriteString(w, "quick") })
	for _, leave := range []bool{false, true} {
		require.Equal(t, "quick", n.Call("sender_race", args{"urls": []string{n.api.URL + "/slow", n.api.URL + "/quick"}, "leave": leave}).OK().Text)
		awaitClose(t, gone)
	}
	n.Call("sender_race", args{"urls": []string{n.api.URL + "/slow"}, "timeout": 200}).Fails("no request ended")
}
