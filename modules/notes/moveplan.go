package main

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"rockpool/modules/notes/links"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// movePlan is what a move still has to rewrite. It is kept in the cache until nothing is left.
type movePlan struct {
	From, To     string
	Notes        []plannedNote
	Unrewritable []unrewrittenNote
}

type plannedNote struct {
	// Path is from before the move.
	Path string
	// Rewritten is the fingerprint that the note has once it is done.
	Rewritten uint64
}

func planName(args moveArgs) string {
	return fmt.Sprintf("move-%x", fingerprintOf(path.Clean(args.From)+"\x00"+path.Clean(args.To)))
}

func loadPlan(args moveArgs) (plan movePlan, found bool) {
	saved, err := records.ReadFile(planName(args))
	return plan, err == nil && wit.Decode(saved, &plan) == nil
}

func (p movePlan) save(args moveArgs) error {
	if len(p.Notes) == 0 {
		return records.Remove(planName(args))
	}
	_, err := records.Write(planName(args), wit.Replace, wit.Encode(nil, &p), sdk.WriteOptions{Parents: true})
	return err
}

// planMove tries the move on each note that it could affect: those that move, and those that mention an old or new name.
// It saves the plan.
func planMove(source sdk.Entry, args moveArgs) (movePlan, error) {
	plan := movePlan{From: source.Path, To: path.Clean(args.To)}
	if folder, _ := notes.Stat(path.Dir(plan.To)); folder != nil {
		plan.To = path.Join(folder.Path, path.Base(plan.To))
	}
	files, err := linkTargets(plan.From)
	if err != nil {
		return plan, err
	}
	moving := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !within(plan.From, file) })
	mentions, err := notes.Grep("", wit.GrepRequest{Pattern: links.Pattern(append(moving, plan.From, plan.To)), Prune: dependencyFolders})
	if err != nil {
		return plan, err
	}
	for _, entry := range mentions.Tree.Listing.Entries {
		if !within(plan.From, entry.Path) && !hasDotName(entry.Path) {
			moving = append(moving, entry.Path)
		}
	}
	change := links.NewMove(files, plan.From, plan.To)
	for _, file := range slices.DeleteFunc(moving, func(file string) bool { return !isMarkdown(file) }) {
		n, err := readNote(file)
		text, count := "", 0
		if err == nil && n.Path == file { // a link to a note is not a second note
			text, count, err = change.Rewrite(file, n.text)
		}
		if err != nil {
			plan.cannotRewrite(file, err.Error())
		} else if count > 0 {
			plan.Notes = append(plan.Notes, plannedNote{file, fingerprintOf(text)})
		}
	}
	for _, skip := range mentions.Tree.Skipped {
		if skip.Reason == wit.Unreadable || skip.Reason == wit.NotText && isMarkdown(skip.Path) && !within(plan.From, skip.Path) {
			plan.cannotRewrite(skip.Path, "not looked at: "+skipReasons[skip.Reason])
		}
	}
	if err := plan.checkBoards(source.IsFolder); err != nil {
		return plan, err
	}
	return plan, plan.save(args)
}

func (p *movePlan) cannotRewrite(file, reason string) {
	p.Unrewritable = append(p.Unrewritable, unrewrittenNote{links.Moved(file, p.From, p.To), reason})
}

// checkBoards reports the canvases and bases that name what moves. They have it as a quoted path or name, or in a wikilink.
func (p *movePlan) checkBoards(isFolder bool) error {
	pattern := `"` + regexp.QuoteMeta(p.From) + `["/]`
	if name := strings.TrimSuffix(path.Base(p.From), ".md"); !isFolder && path.Base(p.From) != path.Base(p.To) {
		pattern += `|(link\(\\?"|\[\[)` + regexp.QuoteMeta(name) + `[]"\\|#]`
	}
	found, err := boards.Grep("", wit.GrepRequest{Pattern: pattern, Prune: dependencyFolders})
	for _, entry := range found.Tree.Listing.Entries {
		p.cannotRewrite(entry.Path, "it names the old path, and only Markdown notes are rewritten")
	}
	return err
}
