package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"rockpool/host/internal/terminal"
	"rockpool/host/mcp"
)

func toolsCommand() *cobra.Command {
	var flags hostFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "tools",
		Short: "List the tools and slash commands",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return listTools(flags, asJSON) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each tool's schema")
	return cmd
}

func listTools(flags hostFlags, asJSON bool) error {
	host, err := flags.open()
	if err != nil {
		return err
	}
	defer host.Close()
	tools, commands := []*sdk.Tool{}, host.Commands(flags.agent)
	for _, tool := range host.Tools(flags.agent) {
		tools = append(tools, mcp.Describe(tool))
	}
	if asJSON {
		return printJSON(map[string]any{"tools": tools, "commands": commands})
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name, description string) {
		sentence, _, _ := strings.Cut(terminal.Line(description), ". ")
		fmt.Fprintf(table, "%s\t%s\n", name, strings.TrimSuffix(sentence, "."))
	}
	for _, tool := range tools {
		row(tool.Name, tool.Description)
	}
	for _, command := range commands {
		row("/"+command.Name, command.Description)
	}
	return table.Flush()
}
