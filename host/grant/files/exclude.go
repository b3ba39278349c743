package files

import (
	"context"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rockpool/host/internal/paths"
)

// exclusions are folded globs over absolute paths. What one matches is out of reach, with all that it holds.
type exclusions []string

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// forAnyAgent widens a pattern to every agent's place, since a grant may be shared by several.
var forAnyAgent = strings.NewReplacer("{workspace}/", "", "{agent}", "*")

// exclusionsIn reads each of the owner's patterns in every way that it could be meant, since hiding too little is a leak.
// One that does not start at the root holds at any depth, and so also when an agent's root lies partway along it.
func (g *Grant) exclusionsIn(root string) (globs exclusions) {
	add := func(start, pattern string) {
		segments := slices.DeleteFunc(segmentsOf(pattern), func(s string) bool { return s == "." })
		if len(segments) > 1 && segments[len(segments)-1] == "**" { // the folder's own name is hidden too
			segments = segments[:len(segments)-1]
		}
		if len(segments) == 0 {
			return
		}
		glob := strings.Join(foldPath(segments), "/")
		for _, reading := range []string{glob, escapeGlob.Replace(glob), strings.ReplaceAll(glob, `\`, "/")} {
			if doublestar.ValidatePattern(reading) && !slices.Contains(globs, start+reading) {
				globs = append(globs, start+reading)
			}
		}
	}
	for _, pattern := range g.exclude {
		switch pattern = forAnyAgent.Replace(strings.TrimSpace(pattern)); {
		case g.config != nil && g.config.ExpandStart(pattern) != pattern:
			add("", paths.Real(g.config.Expand(pattern)))
		case strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "./"):
			add("", paths.Real("/"+pattern))
			add(escapeGlob.Replace(root), pattern)
		default:
			add("**/", pattern)
		}
	}
	return globs
}

// excludes reports whether a folded path in the root is itself excluded.
func (root *rootInfo) excludes(folded []string) bool {
	if root == nil || len(root.exclusions) == 0 {
		return false
	}
	path := root.foldedPrefix + strings.Join(folded, "/")
	return slices.ContainsFunc(root.exclusions, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

// hideExcluded takes from a history the versions that a move has carried to an excluded path.
func (g *Grant) hideExcluded(ctx context.Context, root *rootInfo, h *history) error {
	if len(root.exclusions) == 0 || !slices.ContainsFunc(h.names, func(name string) bool { return !strings.HasSuffix(name, trashedSuffix) }) {
		return nil
	}
	return eachHistory(ctx, h.top, nil, func(segments []string, other *history) error {
		if g.barredPath(root, segments) != "" {
			h.names = slices.DeleteFunc(h.names, func(name string) bool { return slices.Contains(other.names, name) })
		}
		return nil
	})
}
