package markdown

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"rockpool/modules/notes/frontmatter"
	"rockpool/modules/notes/lines"
)

// Link is a wikilink, or a Markdown link or image, that names a file.
type Link struct {
	// Target is the path or name with escapes undone, and without heading, block or label.
	Target string
	// Start and End are the offsets of the target as written, and Line is its line.
	Start, End, Line int
	Wiki             bool
	// Quote is the quotation mark around a link in frontmatter, or zero.
	Quote byte
}

// LinksAndTags lists a note's links in order, and the tags of its body without their "#". Code has neither.
func LinksAndTags(note string) (links []Link, tags []string) {
	note = lines.WithLF(note)
	links = frontmatterLinks(note)
	for part, node := range nodes(inlineParser, withLogseqItems(note)) {
		if link, ok := part.link(node); ok {
			links = append(links, link)
		} else if node.Kind() == kindTag {
			tags = append(tags, string(node.(*marked).text))
		}
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(a.Start, b.Start) })
	counter := lines.Counter{Text: note}
	for i := range links {
		links[i].Line = counter.Line(links[i].Start)
	}
	return links, tags
}

// withLogseqItems gives back the dash that Logseq leaves off a heading's list item, without which
// the items under it would be indented code. Every offset stays as it was.
func withLogseqItems(note string) string {
	pieces := strings.SplitAfter(note, "\n\t- ")
	for i, piece := range pieces[:len(pieces)-1] {
		start := lines.Start(piece, len(piece)-len("\n\t- "))
		if (start > 0 || i == 0) && (strings.HasPrefix(piece[start:], "# ") || strings.HasPrefix(piece[start:], "##")) {
			pieces[i] = piece[:start] + "- " + piece[start+len("- "):]
		}
	}
	return strings.Join(pieces, "")
}

func frontmatterLinks(note string) (links []Link) {
	block := frontmatter.Find(note)
	at := block.Start
	for line := range strings.Lines(note[block.Start:block.End]) {
		first := strings.IndexByte(line, '[')
		if first >= 0 && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			value := part{at + first, []byte(line[first:])}
			visit(inlineParser.Parse(text.NewReader(value.source)), func(node ast.Node) bool {
				if link, ok := value.link(node); ok {
					links = append(links, link.inYAML(line[:link.Start-at]))
				}
				return true
			})
		}
		at += len(line)
	}
	return links
}

// inYAML undoes the escapes of a YAML string that is left open by the text before the link.
func (l Link) inYAML(before string) Link {
	for i := 0; i < len(before); i++ {
		switch c := before[i]; {
		case l.Quote == '"' && c == '\\', l.Quote == '\'' && strings.HasPrefix(before[i:], "''"):
			i++
		case c == l.Quote:
			l.Quote = 0
		case l.Quote == 0 && (c == '"' || c == '\'') && (i == 0 || strings.IndexByte(" [,", before[i-1]) >= 0):
			l.Quote = c
		}
	}
	l.Target = strings.ReplaceAll(l.Target, l.escapedQuote(), string(l.Quote))
	return l
}

func (l Link) escapedQuote() string {
	if l.Quote == '\'' {
		return "''"
	}
	return `\` + string(l.Quote)
}

// link makes a link of a node. A reference link counts once, where it is defined.
func (p part) link(node ast.Node) (Link, bool) {
	var written []byte
	switch n := node.(type) {
	case *marked:
		if n.kind == kindWikilink {
			return p.wikilink(n.text)
		}
	case *ast.Link:
		if n.Reference == nil {
			written = n.Destination
		}
	case *ast.Image:
		if n.Reference == nil {
			written = n.Destination
		}
	case *ast.LinkReferenceDefinition:
		if isFootnote := bytes.HasPrefix(n.Label, []byte("^")); !isFootnote || wikilinkInside(n.Destination) != nil {
			written = n.Destination
		}
	}
	if inside := wikilinkInside(written); inside != nil {
		return p.wikilink(inside)
	}
	written, _, _ = bytes.Cut(written, []byte("#"))
	first, _, _ := bytes.Cut(written, []byte("/"))
	if bytes.Contains(first, []byte(":")) || bytes.HasPrefix(written, []byte("//")) || bytes.HasPrefix(written, []byte("((")) {
		return Link{}, false // a URL, or a Logseq block's id
	}
	target := string(util.UnescapePunctuations(written))
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	return p.locate(written, Link{Target: target})
}

func (p part) wikilink(inside []byte) (Link, bool) {
	if end := bytes.IndexAny(inside, "|#"); end >= 0 {
		inside = bytes.TrimSuffix(inside[:end], []byte(`\`)) // a table escapes the bar
	}
	inside = bytes.TrimSpace(inside)
	return p.locate(inside, Link{Target: string(inside), Wiki: true})
}

// locate gives a link its offsets. The parser keeps none for a destination,
// but hands out a slice of the source, whose capacity tells where it starts.
func (p part) locate(written []byte, link Link) (Link, bool) {
	start := cap(p.source) - cap(written)
	if len(written) == 0 || start < 0 || start > len(p.source) || !bytes.HasPrefix(p.source[start:], written) {
		return Link{}, false
	}
	link.Start, link.End = p.offset+start, p.offset+start+len(written)
	return link, true
}

// Spell writes another target as this link of the note would have it.
func (l Link) Spell(note, target string) string {
	if !l.Wiki {
		special := `%#?<>\"`
		if note[l.Start-1] != '<' {
			special += " ()"
		}
		var escaped strings.Builder
		for _, r := range target {
			if strings.ContainsRune(special+"|:", r) {
				escaped.WriteString(strings.ReplaceAll(url.QueryEscape(string(r)), "+", "%20"))
			} else {
				escaped.WriteRune(r)
			}
		}
		target = escaped.String()
	}
	if l.Quote != 0 {
		return strings.ReplaceAll(target, string(l.Quote), l.escapedQuote())
	}
	return target
}
