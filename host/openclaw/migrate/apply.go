package migrate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"rockpool/host/internal/jsontext"
	"rockpool/host/openclaw"
	"rockpool/host/openclaw/toolpolicy"
)

// Apply has OpenClaw make the change, and returns what it said last, which tells whether its gateway needs a restart.
func (p *Plan) Apply(ctx context.Context) (said string, err error) {
	jobs := 0
	for ; jobs < len(p.Changes) && isJob(p.Changes[jobs]); jobs++ {
		path := p.Changes[jobs].Path
		if _, err := openclaw.Run(ctx, "cron", "edit", path[1], "--tools", strings.Join(p.after.List(path), ",")); err != nil {
			return "", p.stoppedAt(jobs, err)
		}
	}
	said = "The jobs are changed."
	for done, size := jobs, len(p.Changes)-jobs; done < len(p.Changes); {
		step := p.Changes[done : done+size]
		said, err = write(ctx, step)
		switch {
		case err == nil:
			done += size
			size = len(p.Changes) - done
		case size > 1 && strings.Contains(err.Error(), "$include"): // OpenClaw refuses a step that spans its included files
			size = firstBranch(step)
		default:
			return "", p.stoppedAt(done, err)
		}
	}
	return said, nil
}

func (p *Plan) stoppedAt(done int, err error) error {
	return fmt.Errorf("%d of the %d changes are made; mend this and migrate again, or make the rest by hand, in order: %w", done, len(p.Changes), err)
}

func isJob(c Change) bool { return c.Path[0] == toolpolicy.Jobs }

func write(ctx context.Context, changes []Change) (string, error) {
	var batch []toolpolicy.Object
	for _, change := range changes {
		batch = append(batch, toolpolicy.Object{"path": change.Path.String(), "value": change.To})
	}
	file, err := os.CreateTemp("", "rockpool-migrate-") // only the owner can read it, unlike a command line
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(jsontext.Of(batch))
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	out, err := openclaw.Run(ctx, "config", "set", "--batch-file", file.Name())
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
