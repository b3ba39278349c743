package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"rockpool/host/mcp"
	"rockpool/host/module/catalog"
	"rockpool/host/openclaw"
)

func serveCommand() *cobra.Command {
	var flags hostFlags
	var gateway, structured bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tools over MCP on stdio, until the input ends",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), flags, gateway, structured) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&gateway, "gateway", false, "trust the client to name each call's agent and sender, as the OpenClaw plugin does")
	cmd.Flags().BoolVar(&structured, "structured", false, "add each result's data as structuredContent, for a client that is a program")
	return cmd
}

func serve(ctx context.Context, flags hostFlags, gateway, structured bool) error {
	cfg, executable, err := locate()
	if err != nil {
		return err
	}
	stdin, undo := mcp.TuneProcess()
	defer undo()
	// The stamp is taken first, so that a change made during the loading is noticed.
	follow := &follower{config: cfg, executable: executable, input: stdin, seen: catalog.StoreOf(cfg).Stamp()}
	host, err := flags.open()
	if err != nil {
		return err
	}
	defer host.Close()
	// A client usually connects long before its first call, which then finds the modules compiled.
	// The delay keeps this out of the way of one that calls at once.
	warm := time.AfterFunc(300*time.Millisecond, func() { _ = host.Warm(ctx) })
	defer warm.Stop()
	server := mcp.New(host, mcp.Options{Version: openclaw.Version, Agent: flags.agent, Gateway: gateway, Structured: structured})
	if flags.module != "" {
		return server.Run(ctx, stdin, os.Stdout)
	}
	follow.host, follow.server = host, server
	defer follow.stop()
	go follow.poll()
	return server.Run(ctx, follow, os.Stdout)
}
