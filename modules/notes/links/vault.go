// Package links resolves the links between a vault's files as Obsidian does, and keeps them true across a move.
package links

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rockpool/modules/notes/markdown"
)

// Vault is the set of files that links can lead to.
type Vault struct {
	// byName has the files with each folded name, the shortest path first.
	byName  map[string][]string
	folders map[string]bool
}

// NewVault takes the paths of all files.
func NewVault(files []string) *Vault {
	v := &Vault{byName: make(map[string][]string, len(files)), folders: map[string]bool{".": true}}
	for _, file := range files {
		name := Fold(path.Base(file))
		v.byName[name] = append(v.byName[name], file)
		for folder := path.Dir(file); !v.folders[folder]; folder = path.Dir(folder) {
			v.folders[folder] = true
		}
	}
	for _, twins := range v.byName {
		slices.SortFunc(twins, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	}
	return v
}

// Fold makes names equal that differ only in case or in how accents are composed.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Candidates lists the files that a wikilink's target could mean: those whose path ends with it.
func (v *Vault) Candidates(target string) []string {
	target, files := v.named(target)
	return endingWith(files, target)
}

// Resolve returns the file, or for a Markdown link perhaps the folder, that a link in the note
// at source leads to. It is empty if there is none.
func (v *Vault) Resolve(source string, link markdown.Link) string {
	folder := path.Dir(source)
	if file := v.file(folder, link); file != "" || link.Wiki {
		return file
	}
	if strings.HasPrefix(link.Target, "/") {
		folder = "."
	}
	if target := path.Join(folder, link.Target); v.folders[target] {
		return target
	}
	return ""
}

func (v *Vault) file(folder string, link markdown.Link) string {
	target, files := v.named(link.Target)
	switch {
	case len(files) == 0:
		return ""
	case strings.HasPrefix(target, "/"):
		return at(files, target[1:])
	case isRelative(target):
		return at(files, path.Join(folder, target))
	}
	// Other programs take a Markdown link as relative, so that reading comes first.
	if beside := at(files, path.Join(folder, target)); beside != "" && !link.Wiki {
		return beside
	}
	if exact := at(files, target); exact != "" {
		return exact
	}
	files = endingWith(files, target)
	if near := slices.IndexFunc(files, func(file string) bool { return strings.HasPrefix(file, folder+"/") }); near >= 0 || len(files) > 0 {
		return files[max(near, 0)]
	}
	return ""
}

// named lists the files with a target's last name, and gives the target the ending that they have.
func (v *Vault) named(target string) (string, []string) {
	if files := v.byName[Fold(path.Base(target))]; len(files) > 0 && path.Ext(target) != "" {
		return target, files
	}
	// Logseq saves the page a/b as a___b.md.
	for _, name := range []string{target + ".md", strings.ReplaceAll(target, "/", "___") + ".md"} {
		if files := v.byName[Fold(path.Base(name))]; len(endingWith(files, name)) > 0 {
			return name, files
		}
	}
	return target + ".md", v.byName[Fold(path.Base(target+".md"))]
}

func isRelative(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../")
}

// at picks the file at a path, spelled just so if there is a choice.
func at(files []string, wanted string) string {
	if slices.Contains(files, wanted) {
		return wanted
	}
	wanted = Fold(wanted)
	if i := slices.IndexFunc(files, func(file string) bool { return Fold(file) == wanted }); i >= 0 {
		return files[i]
	}
	return ""
}

func endingWith(files []string, target string) (matching []string) {
	ending := "/" + Fold(strings.TrimPrefix(target, "/"))
	for _, file := range files {
		if strings.HasSuffix("/"+Fold(file), ending) {
			matching = append(matching, file)
		}
	}
	return matching
}
