package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"rockpool/host/module/author"
	"rockpool/host/module/catalog"
)

func moduleNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new NAME",
		Short: "Start a module: a folder with a working example, a test and a copy of the SDK",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			err := author.New(args[0])
			if err == nil {
				fmt.Printf("Wrote %s. In that folder, run `rockpool module test`, then edit module.json and main.go.\n", args[0])
			}
			return err
		},
	}
}

func moduleBuildCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "build [FOLDER]",
		Short: "Build a module's folder into one .wasm file with its manifest",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			built, err := author.Build(cmd.Context(), append(args, ".")[0], output)
			if err == nil {
				fmt.Println(built)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write (default: NAME.wasm in the folder)")
	return cmd
}

func moduleTestCommand() *cobra.Command {
	var test author.Test
	cmd := &cobra.Command{
		Use:   "test [FOLDER]",
		Short: "Build a module and run its tests/*.txtar scripts in the real sandbox",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			test.Dir, test.Out = append(args, ".")[0], os.Stdout
			if test.Executable, err = catalog.Executable(); err != nil {
				return err
			}
			return test.Run(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&test.Wasm, "module", "", "test this .wasm `file` instead of building one")
	cmd.Flags().BoolVarP(&test.Verbose, "verbose", "v", false, "show the log of passing scripts too")
	return cmd
}
