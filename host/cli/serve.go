package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"rockpool/host/catalog"
	"rockpool/host/config"
	"rockpool/host/dispatch"
	"rockpool/host/mcpserver"
)

func init() {
	var flags hostFlags
	var gateway bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tools over MCP on stdio, until the input ends",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), flags, gateway) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&gateway, "gateway", false, "trust the client to name each call's agent and sender, as the OpenClaw plugin does")
	root.AddCommand(cmd)
}

func serve(ctx context.Context, flags hostFlags, gateway bool) error {
	cfg, err := loadConfig()
	if err != nil {
		return err
	}
	stdin, undo := mcpserver.TuneProcess()
	defer undo()
	// The stamp is taken first, so that a change made during the loading is noticed.
	follow := &follower{config: cfg, input: stdin, seen: catalog.StoreOf(cfg).Stamp()}
	if follow.executable, err = catalog.Executable(); err != nil {
		return err
	}
	host, err := flags.open()
	if err != nil {
		return err
	}
	defer host.Close()
	// A client usually connects long before its first call, which then finds the modules compiled.
	// The delay keeps this out of the way of one that calls at once.
	warm := time.AfterFunc(300*time.Millisecond, func() { _ = host.Warm(ctx) })
	defer warm.Stop()
	server := mcpserver.New(host, mcpserver.Options{Version: Version, Agent: flags.agent, Gateway: gateway})
	if flags.module != "" {
		return server.Run(ctx, stdin, os.Stdout)
	}
	follow.host, follow.server = host, server
	defer follow.stop()
	go follow.poll()
	return server.Run(ctx, follow, os.Stdout)
}

// follower keeps a server in step with the modules that are added and removed while it runs.
type follower struct {
	input      io.Reader
	executable string
	host       *dispatch.Host
	server     *mcpserver.Server

	mu      sync.Mutex
	config  *config.Config
	seen    catalog.Stamp
	stopped bool
}

// Read passes the client's requests on only once the server has caught up with what came before them.
func (f *follower) Read(data []byte) (int, error) {
	n, err := f.input.Read(data)
	f.catchUp()
	return n, err
}

// poll is for a client that sends nothing and waits to be told.
func (f *follower) poll() {
	for f.catchUp() {
		time.Sleep(time.Second)
	}
}

func (f *follower) stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = true
}

func (f *follower) catchUp() (running bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if stamp := catalog.StoreOf(f.config).Stamp(); stamp != f.seen && !f.stopped {
		f.seen = stamp
		f.host.Use(f.reload())
		f.server.Refresh()
	}
	return !f.stopped
}

// reload reads the config again, for the section of a module that is new. A faulty one is passed
// over, so that a removal takes effect whatever state the config is in.
func (f *follower) reload() *catalog.Catalog {
	cfg, err := loadConfig()
	if err == nil && cfg.StateDir == f.config.StateDir {
		var fresh *catalog.Catalog
		if fresh, err = catalog.Load(cfg, f.executable); err == nil {
			f.config = cfg
			return fresh
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "rockpool: keeping the earlier settings:", err)
	}
	earlier, _ := catalog.Load(f.config, f.executable)
	return earlier
}
