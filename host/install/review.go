package install

import (
	"fmt"
	"slices"
	"strings"

	"rockpool/host/catalog"
)

// Describe tells what a configured module offers and asks for. The grants come last, where a long
// list of tools cannot push them off the screen.
func Describe(m *catalog.Module, digest string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Module:   %s %s, for contract %s\nIt says:  %s\nSHA-256:  %s\n",
		m.Name(), m.Manifest.Version, quoteIfOdd(m.Manifest.Contract), quote(m.Manifest.Description), digest)
	rights := read(m)
	var descriptions []string
	for _, tool := range m.Manifest.Tools {
		descriptions = append(descriptions, tool.Description)
	}
	for _, command := range m.Manifest.Commands {
		descriptions = append(descriptions, command.Description)
	}
	text.WriteString("\nIt offers:\n")
	for i, r := range rights.entryPoints() {
		r.details = append([]string{quote(descriptions[i])}, r.details...)
		text.WriteString(r.lines("  "))
	}
	text.WriteString("\nIt may:\n" + rights.asked() + "  use no other file or program, and no network\n")
	return text.String()
}

// quoteIfOdd is for the contract's version, after whose numbers a manifest may put anything.
func quoteIfOdd(version string) string {
	if len(version) > 16 || strings.Trim(version, "0123456789.") != "" {
		return quote(version)
	}
	return Plain(version)
}

// asked lists the grants, and the limits above the usual.
func (m reader) asked() string {
	var text strings.Builder
	for _, r := range slices.Concat(m.grants(), m.limits()) {
		if !r.ordinary {
			text.WriteString(r.lines("  "))
		}
	}
	return text.String()
}

func (r right) lines(mark string) string {
	var text strings.Builder
	text.WriteString(mark + Plain(r.text) + "\n")
	for _, detail := range r.details {
		text.WriteString(mark + "    " + Plain(detail) + "\n")
	}
	return text.String()
}

// widening shows the rights that an upgrade gains, after those that it no longer has as they were.
// It is empty if nothing is gained.
func widening(before, after []right) string {
	var gone, gained strings.Builder
	for _, r := range after {
		if !slices.ContainsFunc(before, r.within) {
			gained.WriteString(r.lines("+ "))
		}
	}
	if gained.Len() == 0 {
		return ""
	}
	for _, r := range before {
		if !slices.ContainsFunc(after, func(other right) bool { return r.within(other) && other.within(r) }) {
			gone.WriteString(r.lines("- "))
		}
	}
	return gone.String() + gained.String()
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
