package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rockpool/host/mcp"
)

// httpFlags make `serve` listen for HTTP instead of reading stdin.
type httpFlags struct {
	address, tokenFile, certFile, keyFile string
}

func (f *httpFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "http", "", "serve streamable HTTP at /mcp on this `address`, such as 127.0.0.1:8765")
	cmd.Flags().StringVar(&f.tokenFile, "token-file", "", "`file` of the bearer token that HTTP clients must send")
	cmd.Flags().StringVar(&f.certFile, "tls-cert", "", "PEM `file` of a TLS certificate, needed to listen beyond loopback")
	cmd.Flags().StringVar(&f.keyFile, "tls-key", "", "PEM `file` of the certificate's key")
	cmd.MarkFlagsRequiredTogether("http", "token-file")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsMutuallyExclusive("http", "gateway")
}

// serve runs until ctx ends.
func (f *httpFlags) serve(ctx context.Context, tools *mcp.Server) error {
	token, err := f.token()
	if err != nil {
		return err
	}
	listener, scheme, err := f.listen()
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "rockpool: serving MCP at %s://%s%s\n", scheme, listener.Addr(), mcp.HTTPPath)
	server := &http.Server{Handler: tools.Handler(token), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (f *httpFlags) token() (string, error) {
	content, err := os.ReadFile(f.tokenFile)
	if err != nil {
		return "", usagef("--token-file: %w", err)
	}
	words := strings.Fields(strings.TrimPrefix(string(content), "\ufeff"))
	if len(words) != 1 {
		return "", usagef("%s must hold one token and nothing else; `openssl rand -hex 32` makes one", f.tokenFile)
	}
	return words[0], nil
}

func (f *httpFlags) listen() (listener net.Listener, scheme string, err error) {
	address, err := net.ResolveTCPAddr("tcp", f.address)
	switch {
	case err != nil:
		return nil, "", usagef("--http takes an address and a port, such as 127.0.0.1:8765: %w", err)
	case f.certFile == "" && !address.IP.IsLoopback():
		return nil, "", usagef("%s can be reached from other machines, so it needs --tls-cert and --tls-key; or use 127.0.0.1:%d", f.address, address.Port)
	case f.certFile == "":
		listener, err = net.ListenTCP("tcp", address)
		return listener, "http", err
	}
	certificate, err := tls.LoadX509KeyPair(f.certFile, f.keyFile)
	if err != nil {
		return nil, "", usagef("--tls-cert and --tls-key: %w", err)
	}
	listener, err = tls.Listen("tcp", address.String(), &tls.Config{Certificates: []tls.Certificate{certificate}})
	return listener, "https", err
}
