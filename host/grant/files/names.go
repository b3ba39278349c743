package files

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"rockpool/wit"
)

const (
	maxPath  = 4096
	maxDepth = 128
)

// split checks the spelling of a path and returns its segments.
func split(path string) ([]string, error) {
	switch {
	case len(path) > maxPath || strings.Count(path, "/") >= maxDepth:
		return nil, wit.TooLarge.Errorf("the path is over the limit of %d bytes or %d folders", maxPath, maxDepth)
	case strings.ContainsRune(path, 0):
		return nil, wit.Denied.Errorf("the path %q contains a NUL byte", path)
	case strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~/") || path == "~":
		return nil, wit.Denied.Errorf("the path is absolute; give it relative to the root, such as folder/name.md")
	}
	segments := slices.DeleteFunc(strings.Split(path, "/"), func(s string) bool { return s == "" || s == "." })
	if slices.Contains(segments, "..") {
		return nil, wit.Denied.Errorf(`%q has a ".." segment; paths must stay inside the root`, path)
	}
	return segments, nil
}

// fold reduces a name to what any file system might take it for: macOS ignores
// letter case, composition and invisible characters, Windows drives a trailing dot or space.
func fold(name string) string {
	if !isASCII(name) {
		name = strings.ToUpper(norm.NFC.String(strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return r
		}, name)))
	}
	return strings.ToLower(strings.TrimRight(name, ". "))
}

func foldPath(segments []string) []string {
	folded := make([]string, len(segments))
	for i, segment := range segments {
		folded[i] = fold(segment)
	}
	return folded
}

// spelledAmong returns a name in the Unicode spelling that a folder has it in, or else as it is.
func spelledAmong(names []string, name string) string {
	wanted := norm.NFC.String(name)
	for _, other := range names {
		if norm.NFC.String(other) == wanted {
			return other
		}
	}
	return name
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func hasPrefix(path, prefix []string) bool {
	return len(prefix) <= len(path) && slices.Equal(path[:len(prefix)], prefix)
}

// barred says why a folded path is out of reach, or returns "".
func (g *Grant) barred(root *rootInfo, folded []string) string {
	for _, segment := range folded {
		if slices.ContainsFunc(g.blocked, func(name string) bool { return segment == name || isShortFor(segment, name) }) {
			return "the blocked name " + segment
		}
	}
	if root != nil && slices.ContainsFunc(root.ownFiles, func(own []string) bool { return hasPrefix(folded, own) || isBackup(folded, own) }) {
		return "Rockpool's own files"
	}
	return ""
}

// isShortFor knows the second name that a Windows drive gives a folder: git~1 for .git.
func isShortFor(segment, name string) bool {
	tilde := len(segment) - 2
	if tilde < 1 || segment[tilde] != '~' || !unicode.IsDigit(rune(segment[tilde+1])) {
		return false
	}
	name = strings.TrimLeft(name, ".")
	return segment[:tilde] == name[:min(len(name), 6)]
}

// isBackup knows the copies of a config file, such as openclaw.json.bak.1.
func isBackup(path, of []string) bool {
	last := len(of) - 1
	return len(path) == len(of) && hasPrefix(path, of[:last]) && strings.HasSuffix(of[last], ".json") && strings.HasPrefix(path[last], of[last]+".")
}

func (g *Grant) allowsExtension(name string) bool {
	name = strings.ToLower(name)
	return g.extensions == nil || slices.ContainsFunc(g.extensions, func(e string) bool { return strings.HasSuffix(name, e) })
}

func (g *Grant) checkExtension(path string) error {
	if g.allowsExtension(path) {
		return nil
	}
	advice := ""
	if filepath.Ext(path) == "" {
		advice = "; give a file's whole name, not a folder's"
	}
	return wit.Denied.Errorf("%q does not have an allowed extension (%s)%s", path, strings.Join(g.extensions, " "), advice)
}

// checkNewName keeps modules from making names that are a mistake or a trap
// for whoever lists the folder. Existing files may be called anything.
func checkNewName(name string) error {
	if strings.ContainsRune(name, '\\') {
		return wit.Invalid.Errorf("the name %q has a backslash; separate folders with /", name)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return wit.Invalid.Errorf("the name %q has a control character", name)
	}
	return nil
}
