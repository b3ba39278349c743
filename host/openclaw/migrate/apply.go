package migrate

import (
	"context"
	"fmt"
	"strings"

	"rockpool/host/openclaw"
	"rockpool/host/openclaw/toolpolicy"
)

// Apply has OpenClaw make the change, and returns what it said last, which tells whether its gateway needs a restart.
func (p *Plan) Apply(ctx context.Context, cli openclaw.CLI) (string, error) {
	w := writer{cli: cli}
	if err := w.write(ctx, p.Changes, 0); err != nil {
		return "", fmt.Errorf("%d of the %d changes are made; mend this and migrate again, or make the rest by hand, in order: %w",
			w.done, len(p.Changes), err)
	}
	return w.said, nil
}

type writer struct {
	cli  openclaw.CLI
	done int
	said string
}

// write makes changes, whose paths agree down to depth, in one step. OpenClaw
// refuses a step that spans its included files, and then each branch goes alone.
func (w *writer) write(ctx context.Context, changes []Change, depth int) error {
	var batch []toolpolicy.Object
	for _, change := range changes {
		batch = append(batch, toolpolicy.Object{"path": change.Path.String(), "value": change.To})
	}
	out, err := w.cli.Run(ctx, "config", "set", "--batch-json", toolpolicy.JSON(batch))
	if err == nil {
		w.done, w.said = w.done+len(changes), strings.TrimSpace(string(out))
		return nil
	}
	if len(changes) == 1 || !strings.Contains(err.Error(), "$include") {
		return err
	}
	parts := split(changes, depth)
	for ; len(parts) == 1; parts = split(changes, depth) {
		depth++
	}
	for _, part := range parts {
		if err := w.write(ctx, part, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// split cuts the changes where their key at depth differs, and keeps their order.
func split(changes []Change, depth int) (parts [][]Change) {
	for i, change := range changes {
		if i == 0 || change.Path[depth] != changes[i-1].Path[depth] {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], change)
	}
	return parts
}
