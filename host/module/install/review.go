package install

import (
	"fmt"
	"slices"
	"strings"

	"rockpool/host/module/catalog"
)

// Describe tells what a configured module offers and asks for. The grants come last, where a long
// list of tools cannot push them off the screen.
func Describe(installed *catalog.Catalog, m *catalog.Module, digest string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Module:  %s %s\n%sSHA-256: %s\n", m.Name(), m.Manifest.Version, wrap("", "It says: "+quote(m.Manifest.Description)), digest)
	rights := read(installed, m)
	var descriptions []string
	for _, tool := range m.Manifest.Tools {
		descriptions = append(descriptions, tool.Description)
	}
	for _, command := range m.Manifest.Commands {
		descriptions = append(descriptions, command.Description)
	}
	offered := rights.entryPoints()
	for i, r := range offered {
		offered[i].details = append([]string{quote(descriptions[i])}, r.details...)
	}
	text.WriteString("\nIt offers:\n" + list(offered))
	text.WriteString("\nIt may:\n" + list(rights.asked()) + "  nothing else: it has no other files or programs, and no network of its own\n")
	return text.String()
}

func list(rights []right) string {
	var text strings.Builder
	for _, r := range rights {
		if !r.ordinary {
			text.WriteString(r.lines("  ", right{}))
		}
	}
	return text.String()
}

// lines shows a right, less the details that it shares with another.
func (r right) lines(mark string, other right) string {
	text := wrap(mark, r.text)
	for _, detail := range r.details {
		if !slices.Contains(other.details, detail) {
			text += wrap(mark+"    ", detail)
		}
	}
	return text
}

// widening shows each right that an upgrade gains, beside the one that it grew from, if any.
func widening(before, after []right) string {
	var text strings.Builder
	for _, r := range after {
		if slices.ContainsFunc(before, r.within) {
			continue
		}
		at := slices.IndexFunc(before, func(old right) bool { return old.name == r.name })
		if at < 0 {
			text.WriteString(r.lines("+ ", right{}))
			continue
		}
		old := before[at]
		old.details, r.details = slices.Concat(old.details, old.smallPrint), slices.Concat(r.details, r.smallPrint)
		gone, gained := old.lines("- ", r), r.lines("+ ", old)
		if old.text == r.text {
			text.WriteString(wrap("  ", r.text))
			gone, gained = strings.TrimPrefix(gone, wrap("- ", r.text)), strings.TrimPrefix(gained, wrap("+ ", r.text))
		}
		text.WriteString(gone + gained)
	}
	return text.String()
}

// isOlder compares the numbers that two versions start with.
func isOlder(version, than string) bool {
	numbers := func(version string) []int {
		n := make([]int, 3)
		_, _ = fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]) // missing ones are zero
		return n
	}
	return slices.Compare(numbers(version), numbers(than)) < 0
}
