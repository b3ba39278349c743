package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

const journal = "---\nby: \"[[Ann]]\"\n---\n# Mon\n## Tasks\n- a\n\n### Later\n- b\n\n\n# Tue\n```\n# code\n```\n## Tasks\n- c [[Nowhere]]"

func TestReadByLinkHeadingAndOutline(t *testing.T) {
	h := newHome(t)
	writeAll(h, map[string]string{"log/Journal.md": journal, "people/Ann.md": "Ann", "a/Twin.md": "", "b/Twin.md": ""})
	read := func(request args) kit.Result { return h.Call("research_read_file", request) }
	assert.Equal(t, "Ann", read(args{"path": "[[ann|her]]"}).OK().Text)
	assert.Equal(t, true, h.Call("research_stat", args{"path": "[[Ann]]"}).Data["exists"])
	read(args{"path": "[[Twin]]"}).Fails("a/Twin.md, b/Twin.md")
	read(args{"path": "[[Bo]]"}).Fails("no note is called")

	assert.Equal(t, "## Tasks\n- a\n\n### Later\n- b\n\n\n", read(args{"path": "[[Journal#Mon#Tasks]]"}).OK().Text)
	assert.Equal(t, "# Tue\n```\n# code\n```\n## Tasks\n- c [[Nowhere]]", read(args{"path": "[[Journal]]", "heading": "# tue"}).OK().Text)
	read(args{"path": "[[Journal]]", "heading": "Tasks"}).Fails("lines 5, 16")
	read(args{"path": "[[Journal]]", "heading": "code"}).Fails("no heading")
	assert.Equal(t, "log/Journal.md has 17 lines.\n---\nby: \"[[Ann]]\"\n---\n4: # Mon\n5: ## Tasks\n8: ### Later\n12: # Tue\n16: ## Tasks\n"+
		"Links: people/Ann.md, Nowhere (missing)\n", read(args{"path": "[[Journal]]", "outline": true}).OK().Text)
}

func TestALongSectionAndALongOutlineComeInPages(t *testing.T) {
	h := newHome(t)
	section := "# Long\n" + strings.Repeat("## A heading of some length\n", 2000)
	h.Write("n/a.md", "top\n"+section+"# Next\n")
	assert.True(t, section == readAll(t, h, args{"path": "a.md", "heading": "Long"}))
	headings := 0
	for page := (outlineData{Truncated: true}); page.Truncated; headings += len(page.Headings) {
		result := h.Call("research_read_file", args{"path": "a.md", "outline": true, "start_line": max(1, page.Next.StartLine)}).OK()
		require.Less(t, len(result.Text), 13000)
		result.Into(&page)
	}
	assert.Equal(t, 2002, headings)
}

func TestReadManySharesOnePage(t *testing.T) {
	h := newHome(t)
	long := strings.Repeat("a line\n", 5000)
	writeAll(h, map[string]string{"long.md": long, "short.md": "all of it", "longer.md": long + long})
	result := h.Call("research_read_many", args{"paths": []string{"long.md", "gone.md", "[[short]]", "longer.md"}}).OK()
	assert.InDelta(t, 11000, len(result.Text), 1500)
	assert.Regexp(t, `^==> long.md <==\n(a line\n){600,}\n\[Cut after line`, result.Blocks[0])
	assert.Contains(t, result.Blocks[1], "does not exist")
	assert.Equal(t, "==> short.md <==\nall of it", result.Blocks[2])
}

func TestAnImageIsShownOnlyWithTheSetting(t *testing.T) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	h := newHome(t)
	writeAll(h, map[string]string{"img/p.PNG": picture.String(), "fake.png": "text", ".obsidian/p.png": picture.String(), "Private/p.png": picture.String()})
	h.Call("research_read_file", args{"path": "img/p.PNG"}).Fails("notes.images")
	h.Configure(args{"notes": args{"root": "~/n", "images": true, "exclude": []string{"Private"}}})
	session := h.Serve()
	assert.Equal(t, []kit.Image{{MIMEType: "image/png", Data: picture.Bytes()}}, session.Call("research_read_file", args{"path": "![[p.png]]"}).OK().Images)
	session.Call("research_read_file", args{"path": "fake.png"}).Fails("PNG")
	session.Call("research_read_file", args{"path": ".obsidian/p.png"}).Fails("dot")
	session.Call("research_read_file", args{"path": "Private/p.png"}).Fails()
	session.Call("research_write_file", args{"path": "new.png", "content": "x"}).Fails("extension")
}

func TestSeveralEditsAreAllOrNone(t *testing.T) {
	h := newHome(t)
	h.Write("n/a.md", "one two two")
	edits := []args{{"old_text": "one", "new_text": "1"}, {"old_text": "two", "new_text": "2"}}
	h.Call("research_edit_file", args{"path": "a.md", "edits": edits}).Fails("edit 2", "2 matches")
	h.Call("research_edit_file", args{"path": "a.md", "old_text": "one"}).Fails("new_text")
	assert.Equal(t, "one two two", h.Read("n/a.md"))
	edits[1]["replace_all"] = true
	assert.EqualValues(t, 3, h.Call("research_edit_file", args{"path": "a.md", "edits": edits}).OK().Data["replacements"])
	assert.Equal(t, "1 2 2", h.Read("n/a.md"))
	assert.Len(t, versions(h, "a.md"), 1)
}

func TestAppendUnderAHeading(t *testing.T) {
	h := newHome(t)
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		h.Write("n/a.md", strings.ReplaceAll(journal, "\n", ending))
		h.Call("research_append_file", args{"path": "a.md", "heading": "Mon", "content": "- new"}).OK()
		h.Call("research_append_file", args{"path": "a.md", "heading": "Tue#Tasks", "content": "- d\n- e\n"}).OK()
		assert.Equal(t, strings.ReplaceAll(strings.Replace(journal, "- b\n", "- b\n- new\n", 1)+"\n- d\n- e\n", "\n", ending), h.Read("n/a.md"))
	}
	h.Call("research_append_file", args{"path": "a.md", "heading": "Wed", "content": "x"}).Fails("no heading")
	h.Call("research_append_file", args{"path": "b.md", "heading": "Wed", "content": "x"}).Fails("does not exist")
}

func TestAnOverwriteFailsIfTheNoteChangedSinceThisAgentReadIt(t *testing.T) {
	h := newHome(t)
	as := func(agent, tool string, request args) kit.Result {
		request["path"] = "a.md"
		return h.Session().CallAs(agent, "research_"+tool, request)
	}
	overwrite := func(agent string) kit.Result {
		return as(agent, "write_file", args{"content": "mine\n", "overwrite": true})
	}
	h.Write("n/a.md", "one\ntwo\n")
	as("ann", "read_file", args{}).OK()
	as("ann", "append_file", args{"content": "three\n"}).OK()
	as("ann", "edit_file", args{"old_text": "three", "new_text": "3"}).OK()
	as("ann", "set_fields", args{"set": []string{"a=b"}}).OK()
	require.NoError(t, os.Chtimes(h.Path("n/a.md"), time.Time{}, time.Now().Add(-time.Hour)))
	overwrite("ann").OK()
	overwrite("ann").OK()

	h.Write("n/a.md", "ONE\ntwo\n")
	as("ann", "append_file", args{"content": "three\n"}).OK()
	as("ann", "read_file", args{"start_line": 2}).OK()
	as("bo", "read_file", args{}).OK()
	overwrite("ann").Fails("changed since you read it")
	h.Serve("--gateway").CallAs("ann", "research_write_file", args{"path": "a.md", "content": "", "overwrite": true}).Fails("changed since you read it")
	assert.Equal(t, "ONE\ntwo\nthree\n", h.Read("n/a.md"))
	as("ann", "read_file", args{}).OK()
	overwrite("ann").OK()
	overwrite("bo").Fails("changed since you read it")
}

func TestVersionsShowTheirChangesAndTheTrashIsListed(t *testing.T) {
	h := newHome(t)
	h.Write("n/a.md", "keep\nlost words\nend\n")
	h.Call("research_edit_file", args{"path": "a.md", "old_text": "lost words\n", "new_text": ""}).OK()
	h.Call("research_append_file", args{"path": "a.md", "content": "one\ntwo\n"}).OK()
	saved := versions(h, "a.md")
	assert.Equal(t, []string{`+2 lines "one two"`, `-1 line "lost words"`}, []string{saved[0].Change, saved[1].Change})
	preview := h.Call("research_restore_file", args{"path": "a.md", "version": saved[1].ID, "preview": true}).OK()
	assert.Contains(t, preview.Text, " keep\n+lost words\n end\n-one\n-two\n")
	assert.Equal(t, "keep\nend\none\ntwo\n", h.Read("n/a.md"))

	assert.Contains(t, h.Call("research_restore_file", args{}).OK().Text, "empty")
	id := h.Call("research_trash_file", args{"path": "a.md"}).OK().Data["version"]
	assert.Contains(t, h.Call("research_restore_file", args{}).OK().Text, fmt.Sprint("\na.md ", id))
}
