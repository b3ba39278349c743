package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rockpool/host/openclaw"
	"rockpool/host/openclaw/toolpolicy"
)

// Apply has OpenClaw make the change, and returns what it said last, which tells whether its gateway needs a restart.
func (p *Plan) Apply(ctx context.Context, cli openclaw.CLI) (said string, err error) {
	for done, size := 0, len(p.Changes); done < len(p.Changes); {
		step := p.Changes[done : done+size]
		said, err = write(ctx, cli, step)
		switch {
		case err == nil:
			done += size
			size = len(p.Changes) - done
		case size > 1 && strings.Contains(err.Error(), "$include"): // OpenClaw refuses a step that spans its included files
			size = firstBranch(step)
		default:
			return "", fmt.Errorf("%d of the %d changes are made; mend this and migrate again, or make the rest by hand, in order: %w", done, len(p.Changes), err)
		}
	}
	return said, nil
}

func write(ctx context.Context, cli openclaw.CLI, changes []Change) (string, error) {
	var batch []toolpolicy.Object
	for _, change := range changes {
		batch = append(batch, toolpolicy.Object{"path": change.Path.String(), "value": change.To})
	}
	out, err := cli.Run(ctx, "config", "set", "--batch-json", toolpolicy.JSON(batch))
	return strings.TrimSpace(string(out)), err
}

// firstBranch counts the leading changes that stay together where the paths first part.
func firstBranch(changes []Change) int {
	for depth := 0; ; depth++ {
		if at := slices.IndexFunc(changes, func(c Change) bool { return c.Path[depth] != changes[0].Path[depth] }); at > 0 {
			return at
		}
	}
}
