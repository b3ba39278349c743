package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"rockpool/host/doctor"
	"rockpool/host/grant/kind"
	"rockpool/host/internal/jsontext"
	"rockpool/host/internal/terminal"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, and say how to mend what is wrong",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each finding as a line of JSON")
	return cmd
}

func runDoctor(ctx context.Context, asJSON bool) error {
	count := map[kind.Level]int{}
	err := doctor.Run(ctx, configFile, executable, func(f kind.Finding) {
		count[f.Level]++
		if asJSON {
			fmt.Println(terminal.Escape(jsontext.Of(f)))
			return
		}
		fmt.Printf("%-7s %s: %s\n", f.Level, f.Subject, terminal.Line(f.Text))
		if f.Fix != "" {
			fmt.Println("        fix:", terminal.Escape(f.Fix)) // a command keeps its spaces
		}
	})
	if err != nil {
		return err
	}
	if !asJSON {
		fmt.Printf("\nFaults: %d. Advice: %d.\n", count[kind.Fault], count[kind.Advice])
	}
	if count[kind.Fault] > 0 {
		return errReported
	}
	return nil
}
