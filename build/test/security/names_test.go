package security

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/wit"
)

func (p pool) listed(grant string) (paths []string) {
	for _, entry := range replyOf[wit.Listing](p.T, p.ask(list(at(grant, "")))).Entries {
		paths = append(paths, entry.Path)
	}
	return paths
}

func TestDotNamesAreOutOfReachUnlessListed(t *testing.T) {
	t.Parallel()
	p := newSharedPool(t, args{"hidden": []string{".Templates/", ".git"}})
	p.Write("granted/.obsidian/plugins/x/data.json", secret)
	p.Write("granted/.templates/day.md", "a day")
	p.Write("granted/theirs.md", secret)
	p.Write("granted/project/.env.json", secret)
	p.Link("granted/plugins", ".obsidian/plugins")
	for _, path := range []string{
		".obsidian/plugins/x/data.json", ".mcp.json", ".vscode/tasks.json", "project/.env.json", "\u200b.mcp.json", "plugins/x/data.json", ".templates/day.md",
	} {
		p.refuses(allUses(at("notes", path))...)
	}
	p.refuses(move(at("notes", "project"), "moved"))
	require.Equal(t, []string{"note.md", "project", "repo", "run.sh", "script.md", "scripts", "scripts/run.sh", "theirs.md"}, p.listed("notes"))

	require.Equal(t, "a day", p.Call("research_read_file", args{"path": ".templates/day.md"}).OK().Text)
	p.Call("research_read_file", args{"path": ".obsidian/plugins/x/data.json"}).Fails("notes.hidden")
	p.Call("research_read_file", args{"path": ".git/secret.md"}).Fails("blocked")
}

func TestOnlyOpenClawsWorkspacesAreInReach(t *testing.T) {
	t.Parallel()
	p := newPool(t, args{"root": "~", "store": "~/.openclaw/credentials/new.json", "drop": "~/.openclaw-work/hooks"})
	p.Write("note.md", "a note")
	p.Write(".openclaw/openclaw.json", `{agents: {entries: {a: {workspace: "~/.openclaw/agents/a/desk"}, /* too wide */ b: {workspace: '~/.openclaw'},}}}`)
	p.Link(".openclaw-linked", "Straße")
	open := []string{".openclaw/workspace/a.md", ".openclaw/workspace-b/a.md", ".openclaw/agents/a/desk/a.md", ".openclaw-work/workspace/a.md"}
	shut := []string{
		".openclaw/credentials/key.json", ".openclaw/exec-approvals.json", ".openclaw/cron/jobs.json", ".openclaw/agents/a/agent/auth.json",
		".openclaw/workspace-state.json", ".openclaw/workspace/.openclaw/extensions/x.json", ".openclaw-work/openclaw.json", ".clawdbot/key.json", "Straße/key.json",
	}
	for _, path := range append(open, shut...) {
		p.Write(path, "text")
	}
	require.NoError(t, os.Link(p.Path(".openclaw/exec-approvals.json"), p.Path("approvals.json")))
	p.carriesOn()
	listed := p.listed("any")
	require.Subset(t, listed, open)
	for _, path := range open {
		p.ask(write(at("any", path), wit.Replace, "x")).OK()
	}
	for _, path := range append(shut, "approvals.json", ".openclaw/hooks/new.json", ".openclaw-new/openclaw.json", "STRASSE/key.json", "ﬆraße/new.json") {
		require.NotContains(t, listed, path)
		p.refuses(allUses(at("any", path))...)
	}
	p.refuses(write(at("store", ""), wit.Create, ""), write(at("drop", "x"), wit.Create, ""), move(at("any", "drop"), ".openclaw-next"))
}

func TestDoctorAdvisesWhenARootHoldsInstructions(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	h.Write(".openclaw/workspace/SOUL.md", "")
	h.Write(".openclaw/workspace/skills/a/SKILL.md", "")
	h.Write("project/AGENTS.md", "")
	h.Write("vault/skills/cooking.md", "")
	for root, says := range map[string]string{
		"~": "own instructions", "~/project": "own instructions", "{openclaw}/workspace/skills/a": "own instructions",
		"~/vault": `ok +notes.root`, "{openclaw}/credentials": "OpenClaw's own files",
	} {
		h.Configure(args{"notes": args{"root": root}, "qmd": args{"enabled": false}})
		h.Env = []string{"HOME=" + h.Dir}
		require.Regexp(t, says, h.Run("doctor").Stdout, root)
	}
}

func TestALookAlikeNameReachesTheOneFile(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, args{"notes": args{"organize": true}})
	for typed, name := range map[string]string{
		"Call 9.15 AM.md": "Call 9.15\u202fAM.md", "Ann's/a.md": "Ann’s/a.md", "2020-21.md": "2020–21.md", "wait...what.md": "wait…what.md",
		"todo.md": "TODO.md", "❤ list.md": "❤\ufe0f list.md", "“x”.md": `"x".md`, "why?.md": "why？.md",
	} {
		h.Write(notesRoot+name, "one ")
		h.Call("research_append_file", args{"path": typed, "content": "two", "create_parents": true}).OK()
		require.Equal(t, "one two", h.Read(notesRoot+name))
		require.Equal(t, "one two", h.Call("research_read_file", args{"path": typed}).OK().Blocks[0])
		h.Call("research_write_file", args{"path": typed, "content": "x"}).Fails("already exists")
	}
	h.Write(notesRoot+"Call 9.15\u00a0AM.md", "")
	h.Call("research_append_file", args{"path": "Call 9.15 AM.md", "content": "x"}).Fails(`9.15\u00a0AM`, `9.15\u202fAM`)

	h.Call("research_move", args{"from": "TODO.md", "to": "Todo.md"}).OK()
	require.Equal(t, "one two", h.Read(notesRoot+"Todo.md"))
	h.Call("research_move", args{"from": "Todo.md", "to": "2020-21.md"}).Fails("already exists")
}

func TestAFolderMovesWithItsClutter(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, args{"notes": args{"organize": true}})
	for _, name := range []string{"a.md", ".DS_Store", "._a.md", "sub/Thumbs.db"} {
		h.Write(notesRoot+"old/"+name, "")
	}
	h.Call("research_move", args{"from": "old", "to": "new"}).OK()
	require.FileExists(t, h.Path(notesRoot, "new/.DS_Store"))
}
