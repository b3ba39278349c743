package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rockpool/modules/notes/links"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

type moveArgs struct {
	From, To      string
	CreateParents bool `json:"create_parents"`
}

type rewrittenNote struct {
	Path  string `json:"path"`
	Links int    `json:"links"`
}

type unrewrittenNote struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type moveData struct {
	From         string            `json:"from"`
	Path         string            `json:"path"`
	Rewritten    []rewrittenNote   `json:"rewritten"`
	NotRewritten []unrewrittenNote `json:"not_rewritten"`
}

// move saves a plan, moves, and then rewrites the planned notes. So if it is cut short, the same call finishes it.
func move(call *sdk.Call, args moveArgs) (sdk.Result, error) {
	source, err := notes.Stat(args.From)
	if err != nil {
		return sdk.Result{}, err
	}
	target, _ := notes.Stat(args.To) // the move says what is wrong with it
	// A name in another case or spelling finds the same file, before the move and after.
	sameFile := source != nil && target != nil && source.Path == target.Path
	plan, planned := loadPlan(args)
	if isMoved := planned && target != nil && (source == nil || sameFile && source.Path == plan.To); !isMoved {
		if source != nil && (target == nil || sameFile) {
			plan, err = planMove(*source, args)
		}
		if err == nil {
			plan.To, err = moveFile(call, plan.From, args)
		}
		if err != nil && target == nil {
			_ = movePlan{}.save(args) // nothing has moved, so there is nothing to finish
		}
		if err != nil {
			return sdk.Result{}, err
		}
	}
	data, err := plan.rewrite(call)
	if err != nil {
		return sdk.Result{}, fmt.Errorf("it was moved, but its links were not rewritten, so call again: %w", err)
	}
	_ = plan.save(args) // at worst, a second call finds the notes done
	return sdk.Result{Text: []string{data.describe(len(plan.Notes) > 0)}, Data: data}, nil
}

// moveFile returns the new path, to which it carries over what the agent has read.
func moveFile(call *sdk.Call, from string, args moveArgs) (string, error) {
	entry, err := organize.Move(args.From, args.To, args.CreateParents)
	if from != "" && !args.CreateParents {
		err = advise(err, wit.NotFound, setCreateParents)
	}
	if seen := keyOf(call, from).get(); seen != 0 && err == nil {
		keyOf(call, entry.Path).set(seen)
	}
	return entry.Path, advise(err, wit.Exists, "a move never overwrites, so choose another name")
}

// rewrite changes the planned notes, and leaves in the plan those that a later call might.
func (p *movePlan) rewrite(call *sdk.Call) (moveData, error) {
	data := moveData{p.From, p.To, []rewrittenNote{}, append([]unrewrittenNote{}, p.Unrewritable...)}
	if len(p.Notes) == 0 {
		return data, nil
	}
	files, err := linkTargets(p.To)
	if err != nil {
		return data, err
	}
	for i, file := range files {
		files[i] = links.Moved(file, p.To, p.From)
	}
	change, stopAt := links.NewMove(files, p.From, p.To), call.Deadline.Add(-time.Until(call.Deadline)/5)
	p.Notes = slices.DeleteFunc(p.Notes, func(planned plannedNote) (done bool) {
		path := links.Moved(planned.Path, p.From, p.To)
		count, err := 0, errors.New("there was no time left")
		if time.Now().Before(stopAt) {
			count, err = planned.rewrite(call, change, path)
		}
		if err != nil {
			data.NotRewritten = append(data.NotRewritten, unrewrittenNote{path, err.Error()})
		} else if count > 0 {
			data.Rewritten = append(data.Rewritten, rewrittenNote{path, count})
		}
		return err == nil
	})
	return data, nil
}

func (planned plannedNote) rewrite(call *sdk.Call, change *links.Move, path string) (count int, err error) {
	n, err := readNote(path)
	if err != nil || fingerprintOf(n.text) == planned.Rewritten {
		return 0, err
	}
	text, count, err := change.Rewrite(planned.Path, n.text)
	if count > 0 {
		_, err = n.replaceWith(call, text)
	}
	return count, err
}

func (d moveData) describe(canRetry bool) string {
	const mostNamed = 30
	var text strings.Builder
	fmt.Fprintf(&text, "Moved %s to %s.", d.From, d.Path)
	var paths []string
	total := 0
	for _, n := range d.Rewritten {
		paths, total = append(paths, n.Path), total+n.Links
	}
	if total > 0 {
		fmt.Fprintf(&text, " Rewrote %s in %s: %s.", sdk.Plural(total, "link"), sdk.Plural(len(paths), "note"), someOf(paths, mostNamed))
	}
	if len(d.NotRewritten) > 0 {
		fmt.Fprintf(&text, "\nLinks could not be rewritten in %s:", sdk.Plural(len(d.NotRewritten), "file"))
	}
	for _, n := range d.NotRewritten[:min(mostNamed, len(d.NotRewritten))] {
		fmt.Fprintf(&text, "\n%s: %s", oneLine(n.Path), n.Reason)
	}
	if canRetry {
		text.WriteString("\nTo finish, make the same call again.")
	}
	return text.String()
}
