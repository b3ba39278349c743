// Package download is the HTTP client with which the command line fetches modules and data files.
package download

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"
)

// StallTimeout is the usual time after which a connection on which nothing moves is ended.
const StallTimeout = 30 * time.Second

// NewClient speaks only HTTPS, also after a redirect. With local, it speaks plain HTTP to this machine too.
func NewClient(local bool, stallTimeout, transferTimeout time.Duration) *http.Client {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: stallTimeout}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn, stallTimeout}, nil
		},
	}
	return &http.Client{Transport: secureTransport{transport, local}, Timeout: transferTimeout}
}

type secureTransport struct {
	next  http.RoundTripper
	local bool
}

func (t secureTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == "https" || t.local && IsLoopback(request.URL.Hostname()) {
		return t.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return nil, errors.New("the server sent us on to plain http://, which is not accepted")
}

// IsLoopback reports whether a URL's host is this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

type impatientConn struct {
	net.Conn
	patience time.Duration
}

func (c impatientConn) Read(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // a closed connection fails below
	return c.Conn.Read(data)
}

func (c impatientConn) Write(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(data)
}

// Progress hears how many bytes of a download have arrived. An unknown total is negative.
type Progress func(done, total int64)

// Counter is a writer that reports its bytes as progress.
type Counter struct {
	Done, Total int64
	Progress    Progress
}

func (c *Counter) Write(data []byte) (int, error) {
	c.Done += int64(len(data))
	c.Progress(c.Done, c.Total)
	return len(data), nil
}
