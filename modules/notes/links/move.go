package links

import (
	"errors"
	"path"
	"slices"
	"strings"

	"rockpool/modules/notes/frontmatter"
	"rockpool/modules/notes/markdown"
)

// Move is a vault before and after a file or folder has moved.
type Move struct {
	from, to      string
	before, after *Vault
}

// NewMove takes the paths that the files have before the move.
func NewMove(files []string, from, to string) *Move {
	moved := make([]string, len(files))
	for i, file := range files {
		moved[i] = Moved(file, from, to)
	}
	return &Move{from, to, NewVault(files), NewVault(moved)}
}

// Moved is the path that a file has once from has become to.
func Moved(file, from, to string) string {
	if rest, ok := strings.CutPrefix(file, from); ok && (rest == "" || rest[0] == '/') {
		return to + rest
	}
	return file
}

// ErrCannotSpell means that a note's links cannot be made to lead where they did.
var ErrCannotSpell = errors.New("its links cannot hold the new name")

// Rewrite changes the targets of those links that would lead elsewhere after the move, and counts them.
// Source is the note's path before the move.
func (m *Move) Rewrite(source, note string) (rewritten string, changed int, err error) {
	newSource := Moved(source, m.from, m.to)
	found, _ := markdown.LinksAndTags(note)
	wanted := make([]string, len(found))
	var text strings.Builder
	copied := 0
	for i, link := range found {
		old := m.before.Resolve(source, link)
		if old == "" {
			continue
		}
		wanted[i] = Moved(old, m.from, m.to)
		if target := m.target(link, source, old); target != link.Target {
			text.WriteString(note[copied:link.Start] + link.Spell(note, target))
			copied, changed = link.End, changed+1
		}
	}
	if changed == 0 {
		return note, 0, nil
	}
	rewritten = text.String() + note[copied:]
	// A name can hold what ends a link or a YAML value, so the result is read back.
	again, _ := markdown.LinksAndTags(rewritten)
	leadsTo := func(link markdown.Link, file string) bool {
		return file == "" || m.after.Resolve(newSource, link) == file
	}
	if !slices.EqualFunc(again, wanted, leadsTo) || frontmatter.Check(rewritten) != nil && frontmatter.Check(note) == nil {
		return note, 0, ErrCannotSpell
	}
	return rewritten, changed, nil
}

// target gives a link to old the target that it needs after the move, in the style that it has.
func (m *Move) target(link markdown.Link, source, old string) string {
	newSource, file := Moved(source, m.from, m.to), Moved(old, m.from, m.to)
	fromNote := relative(path.Dir(newSource), file)
	// Obsidian would still find a stale relative path by its ending, but no other program would.
	wasRelative := isRelative(link.Target) || !link.Wiki && isAt(path.Join(path.Dir(source), link.Target), old)
	if m.after.Resolve(newSource, link) == file && (!wasRelative || isAt(path.Join(path.Dir(newSource), link.Target), file)) {
		return link.Target
	}
	dotted := fromNote
	if !isRelative(dotted) {
		dotted = "./" + dotted
	}
	var styles []string
	switch {
	case strings.HasPrefix(link.Target, "/"):
		styles = []string{"/" + file}
	case wasRelative && !link.Wiki && !strings.HasPrefix(link.Target, "./"):
		styles = []string{fromNote}
	case wasRelative:
	case len(m.after.Candidates(path.Base(file))) == 1 && (!strings.Contains(link.Target, "/") || strings.Contains(path.Base(old), "___")):
		styles = []string{path.Base(file), file}
	default:
		styles = []string{file}
	}
	styles = append(styles, dotted)
	for _, target := range styles {
		if strings.HasSuffix(link.Target, "/") {
			target += "/"
		}
		spellings := []string{target}
		if !strings.EqualFold(path.Ext(link.Target), ".md") && strings.EqualFold(path.Ext(target), ".md") {
			spellings = []string{target[:len(target)-len(".md")], target}
		}
		for _, spelling := range spellings {
			if m.after.Resolve(newSource, markdown.Link{Target: spelling, Wiki: link.Wiki}) == file {
				return spelling
			}
		}
	}
	return dotted
}

// isAt reports whether a path, which may lack ".md", is a file's.
func isAt(name, file string) bool { return Fold(name) == Fold(file) || Fold(name+".md") == Fold(file) }

// relative is the path from a folder to a file.
func relative(folder, file string) string {
	up := ""
	for ; folder != "." && !strings.HasPrefix(file+"/", folder+"/"); folder = path.Dir(folder) {
		up += "../"
	}
	if folder != "." {
		file = strings.TrimPrefix(file[len(folder):], "/")
	}
	return path.Clean(up + file)
}
