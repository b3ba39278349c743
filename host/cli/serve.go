package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"rockpool/host/mcpserver"
)

func init() {
	var flags hostFlags
	var gateway bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tools over MCP on stdio, until the input ends",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := flags.open()
			if err != nil {
				return err
			}
			defer host.Close()
			// A client usually connects long before its first call, which then finds the modules compiled.
			// The delay keeps this out of the way of one that calls at once.
			warm := time.AfterFunc(300*time.Millisecond, func() { _ = host.Warm(cmd.Context()) })
			defer warm.Stop()
			server := mcpserver.New(host, mcpserver.Options{Version: Version, Agent: flags.agent, Gateway: gateway})
			return server.Run(cmd.Context(), os.Stdin, os.Stdout)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&gateway, "gateway", false, "trust the client to name each call's agent and sender, as the OpenClaw plugin does")
	root.AddCommand(cmd)
}
