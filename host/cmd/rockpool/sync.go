package main

import (
	"github.com/spf13/cobra"

	"rockpool/host/openclaw"
)

func syncCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Make OpenClaw offer the installed modules, as is needed after an update of the plugin",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := loadCatalog("")
			if err != nil {
				return err
			}
			if check {
				return openclaw.Check(cmd.Context(), c)
			}
			return openclaw.Mend(cmd.Context(), c, cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "change nothing, and exit with 1 if a sync is needed")
	return cmd
}
