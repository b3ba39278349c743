package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rockpool/host/grant/kind"
	"rockpool/host/module/catalog"
)

// A puller is a grant that has files to download.
type puller interface {
	Pull(ctx context.Context, s kind.Setup, progress func(name string, done, total int64)) (folder string, err error)
}

func pullCommand() *cobra.Command {
	var alone string
	cmd := &cobra.Command{
		Use:   "pull [module...]",
		Short: "Download the data files that modules declare, such as the model for search by meaning",
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := loadCatalog(alone)
			if err != nil {
				return err
			}
			for _, name := range names {
				if c.Module(name) == nil {
					return usagef("there is no module %q; `rockpool module list` shows what there is", name)
				}
			}
			var problems []error
			for _, m := range c.Modules {
				if slices.Contains(names, m.Name()) || len(names) == 0 && m.Enabled {
					problems = append(problems, pull(cmd.Context(), c, m))
				}
			}
			return errors.Join(problems...)
		},
	}
	cmd.Flags().StringVar(&alone, "module", "", "download for this .wasm `file` alone")
	return cmd
}

// pull prints the folder of each of a module's downloads.
func pull(ctx context.Context, c *catalog.Catalog, m *catalog.Module) error {
	for name, rules := range m.GrantsInForce() {
		grant, ok := rules.(puller)
		if !ok {
			continue
		}
		var bar progressBar
		folder, err := grant.Pull(ctx, c.Setup(m, name), bar.show)
		bar.end()
		if err != nil {
			return fmt.Errorf("%s %s: %w", m.Name(), name, err)
		}
		fmt.Printf("%s %s: %s\n", m.Name(), name, folder)
	}
	return nil
}

// A progressBar is redrawn in place on a terminal. Elsewhere it takes a line for each quarter.
type progressBar struct {
	name    string
	percent int64
	midLine bool
}

func (b *progressBar) show(name string, done, total int64) {
	const width = 25
	percent, step := min(100, 100*done/total), int64(25)
	if term.IsTerminal(int(os.Stderr.Fd())) {
		step = 1
	}
	if name == b.name && percent/step == b.percent/step {
		return
	}
	if b.midLine {
		fmt.Fprint(os.Stderr, "\r")
	}
	b.name, b.percent, b.midLine = name, percent, true
	fmt.Fprintf(os.Stderr, "[%-*s] %3d%% of %.1f MB  %s", width, strings.Repeat("#", int(percent*width/100)), percent, float64(total)/1e6, name)
	if step > 1 || percent == 100 {
		b.end()
	}
}

func (b *progressBar) end() {
	if b.midLine {
		fmt.Fprintln(os.Stderr)
	}
	b.midLine = false
}
