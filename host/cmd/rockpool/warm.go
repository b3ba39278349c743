package main

import "github.com/spf13/cobra"

func warmCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "warm",
		Short: "Compile the modules now, so that no first call waits for that",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := new(hostFlags).open()
			if err != nil {
				return err
			}
			defer host.Close()
			return host.Warm(cmd.Context())
		},
	}
}
