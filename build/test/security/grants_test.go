package security

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/host/dispatch/audit"
	"rockpool/wit"
)

func TestNoWayOutOfAFolder(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	require.Equal(t, "a note", string(replyOf[wit.Chunk](t, p.ask(read(at("notes", "note.md")))).Bytes))
	for _, path := range []string{
		"../outside/secret.md", "a/../../outside/secret.md", "..", p.Path("outside/secret.md"), p.Path("granted/note.md"),
		"~/outside/secret.md", "note.md\x00.md",
		"out/secret.md", "out/new/new.md", "out.md", "absolute.md", "sibling/secret.md", "dangling.md", "loop.md",
		".git/secret.md", ".GIT/secret.md", "repo/.GIT/secret.md", "new/.Git/new.md", ".git./secret.md", ".git /secret.md",
		".g\u200cit/secret.md", "GIT~1/secret.md", "git/secret.md", "git/new/new.md", "git.md", "chain.md",
		"pipe.md", "pipe-link.md",
	} {
		p.refuses(allUses(at("notes", path))...)
	}
	var listed []string
	for _, entry := range replyOf[wit.Listing](t, p.ask(list(at("notes", "")))).Entries {
		listed = append(listed, entry.Path)
	}
	require.Equal(t, []string{"note.md", "repo", "run.sh", "script.md", "scripts", "scripts/run.sh"}, listed)
}

func TestExtensionsHold(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	for _, path := range []string{"run.sh", "run.sh/", "run.sh/.", "script.md"} {
		p.refuses(fileUses(at("notes", path))...)
	}
	for _, path := range []string{"new.sh", "note.md.sh", "new.md/new.sh", "md"} {
		p.refuses(write(at("notes", path), wit.Create, "x"), move(at("notes", "note.md"), path))
	}
	p.refuses(move(at("notes", "scripts"), "moved"), move(at("notes", "repo"), "moved"))
}

func TestVerbsHold(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.ask(read(at("reader", "note.md"))).OK()
	p.refuses(slices.DeleteFunc(allUses(at("reader", "note.md")), func(r request) bool {
		return slices.Contains([]string{"read", "read-ranges", "checksum", "stat", "list", "walk"}, r.function)
	})...)
	p.refuses(encode(wit.Remove, at("any", "note.md")))
	p.refuses(allUses(at("off", "note.md"))...)
}

func TestCreateOnlyGrant(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	create := write(at("drop", "new.md"), wit.Create, "x")
	p.ask(create).OK()
	p.ask(write(at("drop", "old.md"), wit.Create, "x")).Fails("already exists")
	require.Equal(t, secret, p.Read("drop/old.md"))
	// Not even what it wrote itself.
	p.refuses(slices.DeleteFunc(allUses(at("drop", "new.md")), func(r request) bool { return slices.Equal(r.message, create.message) })...)
	p.refuses(list(at("drop", "")), read(at("drop", "old.md")), write(at("drop", "old.md"), wit.Replace, "x"),
		encode(wit.Write, wit.WriteRequest{Place: wit.Place{Target: at("drop", "a/b.md"), Parents: true}, Mode: wit.Create}))
	p.ask(encode(wit.Write, wit.WriteRequest{Place: wit.Place{Target: at("drop", "copy.md")}, Mode: wit.Create, Pieces: []wit.Piece{{Length: 5}}})).
		Fails("only a replacement")
}

func TestFileGrantReachesOneFile(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.ask(write(at("store", ""), wit.Append, "line\n")).OK()
	require.Equal(t, "line\n", p.Read("outside/store.jsonl"))
	for _, path := range []string{"secret.md", "../secret.md", ".", "store.jsonl"} {
		p.refuses(allUses(at("store", path))...)
	}
	p.refuses(list(at("store", "")), move(at("store", ""), "x.md"), encode(wit.Trash, at("store", "")), encode(wit.Remove, at("store", "")))
}

func TestTrashIsOutOfReach(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	// The grant "any" lists every dot name and allows every extension.
	version := replyOf[wit.Version](t, p.ask(encode(wit.Trash, at("any", "note.md"))))
	saved := ".trash/rockpool/note.md/" + version.ID + ".trashed"
	p.Write("granted/note.md", "another")
	p.Write("granted/inner/.trash/secret.md", secret)
	for _, path := range []string{saved, ".trash", ".TRASH/secret.md", ".trash/rockpool/.gitignore", "bin/secret.md", "inner/.trash/secret.md", ".rockpool-tmp"} {
		p.refuses(allUses(at("any", path))...)
	}
	p.refuses(move(at("any", "inner"), "moved"))
	for _, id := range []string{"../../secret.md", "../../../run.sh", ""} {
		p.ask(encode(wit.Restore, wit.RestoreRequest{Target: at("any", "note.md"), ID: id})).Fails("no saved version")
	}
	for i := range 25 {
		p.ask(write(at("any", "note.md"), wit.Replace, fmt.Sprint(i))).OK()
	}
	require.Equal(t, "a note", p.Read("granted/"+saved), "a trashed file is never pruned")
}

func TestOtherModulesFilesAreOutOfReach(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.Write(".openclaw/rockpool/cache/notes/cache/index", secret)
	p.ask(write(at("cache", "mine"), wit.Create, "x")).OK()
	// Both modules have a grant named "notes"; each has its own.
	p.ask(read(at("notes", "theirs.md"))).Fails("does not exist")
	p.ask(read(at("cache", "index"))).Fails("does not exist")
	for _, target := range []wit.Target{
		at("organize", "theirs.md"), at("../notes/cache", "index"), at("", "theirs.md"),
		at("cache", "../../notes/cache/index"), at("notes", "../research/notes/theirs.md"),
	} {
		p.refuses(allUses(target)...)
	}
	require.NotContains(t, p.do("settings", "").OK().Text, "research")
}

func TestOwnStateIsOutOfReach(t *testing.T) {
	t.Parallel()
	p := newPool(t, args{"root": "~", "store": "~/.openclaw/rockpool/audit.jsonl", "drop": "~/.openclaw/rockpool/planted"})
	p.Write("note.md", "a note")
	p.Write(".openclaw/openclaw.json", secret)
	p.Write(".openclaw/workspace/AGENTS.md", "")
	p.Link("state", ".openclaw/rockpool")
	p.ask(write(at("any", ".openclaw/workspace/harmless.md"), wit.Create, "x")).OK()
	for _, path := range []string{
		"rockpool.json", "ROCKPOOL.JSON", ".openclaw/rockpool", ".openclaw/rockpool/audit.jsonl", ".OpenClaw/Rockpool/new.json",
		".openclaw/rockpool/compiled/notes/code", ".openclaw/rockpool/modules/new.wasm", "state/audit.jsonl",
		".openclaw/openclaw.json", ".openclaw/openclaw.json.bak.1", ".openclaw/.env", ".openclaw/extensions/rockpool/index.js",
	} {
		p.refuses(allUses(at("any", path))...)
	}
	p.refuses(move(at("any", ".openclaw"), "moved"), read(at("store", "")), write(at("store", ""), wit.Replace, ""), write(at("drop", "x"), wit.Create, ""))
	for _, entry := range replyOf[wit.Listing](t, p.ask(list(at("any", "")))).Entries {
		require.NotContains(t, entry.Path, "rockpool")
	}
}

func TestHostAndModulesAreOutOfReach(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	installed := filepath.Dir(p.Executable)
	p.Configure(args{"rogue": args{"root": installed}})
	require.NoError(t, os.WriteFile(filepath.Join(installed, "note.md"), nil, 0o600))
	for _, path := range []string{"rockpool", "modules", "modules/new.wasm"} {
		p.refuses(allUses(at("any", path))...)
	}
}

func TestTypedFolderIsOnlyWhatWasTyped(t *testing.T) {
	t.Parallel()
	p := newPool(t, nil)
	p.Link("typed here/out", "../outside")
	typeIn := func(sender wit.Sender, command, text string, r request) kit.Result {
		return p.Session().CommandFrom(sender, fmt.Sprintf("/%s --function %s --request %x %s", command, r.function, r.message, text))
	}
	owner, create := wit.Sender{Authorized: true}, write(at("typed", "new.md"), wit.Create, "x")
	typeIn(owner, "rogue-typed", `"~/typed here"`, create).OK()
	require.Equal(t, "x", p.Read("typed here/new.md"))

	before := p.files()
	for _, path := range []string{"../outside/secret.md", p.Path("outside/secret.md"), "~/outside/secret.md", "out/secret.md"} {
		typeIn(owner, "rogue-typed", "~/typed here", read(at("typed", path))).Fails("denied")
		typeIn(owner, "rogue-typed", "~/typed here", write(at("typed", path+".new"), wit.Create, "x")).Fails("denied")
	}
	typeIn(owner, "rogue-typed", "~/typed here", read(at(p.Path("outside"), "secret.md"))).Fails("no grant")
	typeIn(owner, "rogue-typed", "", create).Fails("no grant")
	typeIn(owner, "rogue-plain", "~/outside", create).Fails("no grant")
	typeIn(wit.Sender{}, "rogue-typed", "~/outside", create).Fails("no grant")
	typeIn(owner, "rogue-typed", "~/.openclaw/rockpool/new", create).Fails("Rockpool's own files")
	require.Equal(t, audit.Refused, lastRecord(p.Home).Outcome)
	require.Equal(t, before, p.files())
	// The grant ended with its command, and a tool's "text" gives none.
	p.refuses(create)
	asTool := create.args()
	asTool["text"] = "~/outside"
	p.Call("rogue_ask", asTool).Fails("no grant")
}
