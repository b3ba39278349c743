package migrate_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"rockpool/host/openclaw/migrate"
	"rockpool/host/openclaw/toolpolicy"
)

// BenchmarkLargeGateway has 20 agents, 2 providers and 100 chat groups with lists of their own.
func BenchmarkLargeGateway(b *testing.B) {
	c := openClaw(b, `"tools":{"byProvider":{"x":{},"y":{"profile":"coding"}}}`, slices.Collect(maps.Keys(oldTools))...)
	for i := range 100 {
		c = c.With(toolpolicy.Path{"agents", "entries", strconv.Itoa(i % 20), "tools", "profile"}, []string{"coding", "full"}[i%2])
		c = c.With(toolpolicy.Path{"channels", "x", "groups", strconv.Itoa(i), "tools", "allow"}, []any{"qmd", "research_s*"})
	}
	modules := catalogOf(b, c, "/")
	for b.Loop() {
		migrate.New(modules, c)
	}
}
