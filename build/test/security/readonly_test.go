package security

import (
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/wit"
)

// rogue_ask_beside says that it only reads, so the host offers it, and only the grants stand in its way.
func TestAReadOnlyModuleCannotWrite(t *testing.T) {
	p := newPool(t, nil)
	p.Configure(args{"agents": args{"guest": args{"rogue": args{"readOnly": true}}}})
	ask := func(r request) string { return p.Session().CallAs("guest", "rogue_ask_beside", r.args()).Text }
	p.ask(write(at("notes", "note.md"), wit.Replace, "a second version")).OK()
	p.Write("outside/store.jsonl", "{}")

	requests := []request{say("hello"), echo("hello")}
	for _, target := range []wit.Target{at("notes", "note.md"), at("any", "new/deep/a.md"), at("drop", "new.md"), at("store", "")} {
		place := wit.Place{Target: target, Parents: true}
		requests = append(requests, write(target, wit.Create, "x"), write(target, wit.Replace, "x"), write(target, wit.Append, "x"),
			move(target, "moved.md"), encode(wit.Trash, target), encode(wit.Remove, target), encode(wit.Mkdir, place),
			encode(wit.Lock, place), encode(wit.Restore, wit.RestoreRequest{Target: target, ID: "1"}))
	}
	require.NotContains(t, ask(read(at("notes", "note.md"))), "denied")
	before := p.files()
	for _, r := range requests {
		require.Contains(t, ask(r), "denied: ", "%s %q", r.function, r.message)
	}
	require.Equal(t, before, p.files())
	p.Session().CallAs("guest", "rogue_ask", read(at("notes", "note.md")).args()).Fails("read-only")

	require.NotContains(t, ask(write(at("cache", "index"), wit.Create, "x")), "denied")
	p.ask(read(at("cache", "index"))).Fails("not-found")
}
