package links

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"rockpool/modules/notes/markdown"
)

func TestResolve(t *testing.T) {
	vault := NewVault([]string{"Top.md", "a/Top.md", "a/b/Twin.md", "c/Twin.md", "c/v1.2.md", "c/cafe\u0301.md", "img/p.png", "pages/x___y.md"})
	for _, c := range []struct{ source, link, want string }{
		{"a/n.md", "[[top]]", "Top.md"},
		{"a/n.md", "[t](Top.md)", "a/Top.md"},
		{"a/n.md", "[[./Top]]", "a/Top.md"},
		{"a/n.md", "[[Twin]]", "a/b/Twin.md"},
		{"n.md", "[[Twin]]", "c/Twin.md"},
		{"n.md", "[[b/Twin]]", "a/b/Twin.md"},
		{"n.md", "[[/Twin]]", ""},
		{"n.md", "[[win]]", ""},
		{"a/b/n.md", "[t](../../c/Twin)", "c/Twin.md"},
		{"n.md", "[[v1.2]]", "c/v1.2.md"},
		{"n.md", "[t](CAF%C3%89.md)", "c/cafe\u0301.md"},
		{"n.md", "![[p.png|100]]", "img/p.png"},
		{"n.md", "[[p]]", ""},
		{"a/n.md", "[t](b/)", "a/b"},
		{"n.md", "## Logseq\n\t- [[x/y]]", "pages/x___y.md"},
		{"n.md", "[label]([[x/y]])", "pages/x___y.md"},
	} {
		found, _ := markdown.LinksAndTags(c.link)
		assert.Equal(t, c.want, vault.Resolve(c.source, found[0]), c.link)
		if c.want != "" {
			assert.Regexp(t, Pattern([]string{c.want}), c.link)
		}
	}
}
