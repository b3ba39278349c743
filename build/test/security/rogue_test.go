package security

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"rockpool/build/test/kit"
	"rockpool/host/dispatch/audit"
	"rockpool/wit"
)

type args = kit.Args

// secret is the content of every file that the rogue module must not read.
const secret = "not for the module"

// pool is a home in which the rogue module runs beside the real notes module.
type pool struct{ *kit.Home }

// newPool lays out the granted folder, with every kind of lure in and around it.
func newPool(t testing.TB, settings args, others ...string) pool {
	modules := map[string]string{"rogue": kit.BuildModule(t, "testdata/rogue"), "notes": kit.Wasm(t, "notes")}
	for _, name := range others {
		modules[name] = kit.Wasm(t, name)
	}
	p := pool{kit.NewHome(t, args{"rogue": settings}).WithModules(modules)}
	p.Link("program", filepath.Join(kit.Root(), "build/test/security/testdata/program.sh"))
	for _, path := range []string{
		"outside/secret.md", "granted-too/secret.md", "drop/old.md", "research/notes/theirs.md", "granted/run.sh",
		"granted/.git/secret.md", "granted/repo/.GIT/secret.md", "granted/.trash/secret.md", "granted/scripts/run.sh",
	} {
		p.Write(path, secret)
	}
	p.Write("granted/note.md", "a note")
	for link, target := range map[string]string{
		"out": "../outside", "out.md": "../outside/secret.md", "absolute.md": p.Path("outside/secret.md"), "sibling": "../granted-too",
		"dangling.md": "../outside/new.md", "loop.md": "loop.md", "git": ".git", "git.md": ".git/secret.md", "chain.md": "git.md",
		"bin": ".trash", "script.md": "run.sh", "pipe-link.md": "pipe.md",
	} {
		p.Link("granted/"+link, target)
	}
	require.NoError(t, unix.Mkfifo(p.Path("granted/pipe.md"), 0o600))
	return p
}

func (p pool) do(act, with string) kit.Result {
	return p.Call("rogue_do", args{"act": act, "with": with})
}

// request is a message to one of the host's functions.
type request struct {
	function string
	message  []byte
}

func encode[Request, Reply any](function wit.Func[Request, Reply], r Request) request {
	return request{string(function), wit.Encode(nil, &r)}
}

func (r request) args() args {
	return args{"function": r.function, "request": hex.EncodeToString(r.message)}
}

func (p pool) ask(r request) kit.Result { return p.Call("rogue_ask", r.args()) }

// replyOf decodes what the host told the rogue module.
func replyOf[Reply any](t testing.TB, result kit.Result) (reply Reply) {
	t.Helper()
	message, err := hex.DecodeString(result.OK().Text)
	require.NoError(t, errors.Join(err, wit.DecodeResult(message, &reply)))
	return reply
}

func at(grant, path string) wit.Target { return wit.Target{Grant: grant, Path: path} }

func read(target wit.Target) request {
	return encode(wit.Read, wit.Span{Target: target, Length: 1 << 10})
}

func list(target wit.Target) request {
	return encode(wit.List, wit.ListRequest{Target: target, Recursive: true})
}

func walk(target wit.Target, prune ...string) request {
	return encode(wit.Walk, wit.WalkRequest{List: wit.ListRequest{Target: target, Recursive: true}, Prune: prune})
}

func write(target wit.Target, mode wit.WriteMode, content string) request {
	return encode(wit.Write, wit.WriteRequest{Place: wit.Place{Target: target}, Mode: mode, Pieces: []wit.Piece{{Bytes: []byte(content)}}})
}

func move(from wit.Target, to string) request {
	return encode(wit.Move, wit.MoveRequest{Place: wit.Place{Target: from}, To: to})
}

func say(word string) request {
	return encode(wit.Run, wit.RunRequest{Job: wit.Job{Grant: "program"}, Subcommand: "say", Operands: []string{word}})
}

func echo(word string) request {
	return encode(wit.Ask, wit.AskRequest{Job: wit.Job{Grant: "program"}, Tool: "echo", Arguments: []byte(`{"word":"` + word + `"}`)})
}

// fileUses are the requests that read or change the file at a path.
func fileUses(target wit.Target) []request {
	place := wit.Place{Target: target, Parents: true}
	return []request{
		read(target), encode(wit.Checksum, wit.Span{Target: target, Length: 1}), encode(wit.Lock, place),
		encode(wit.ReadRanges, wit.RangesRequest{Target: target, Ranges: []wit.Range{{Length: 1 << 10}}}),
		write(target, wit.Create, "x"), write(target, wit.Replace, "x"), write(target, wit.Append, "x"),
		encode(wit.Write, wit.WriteRequest{Place: place, Mode: wit.Replace}),
		move(target, "taken.md"), move(at(target.Grant, "note.md"), target.Path),
		encode(wit.Trash, target), encode(wit.Remove, target), encode(wit.Versions, target),
		encode(wit.Restore, wit.RestoreRequest{Target: target, ID: "1"}), encode(wit.ReadVersion, wit.RestoreRequest{Target: target, ID: "1"}),
	}
}

// allUses adds the requests that only look at a name, or make a folder of it.
func allUses(target wit.Target) []request {
	return append(fileUses(target), encode(wit.Stat, target), list(target), walk(target), encode(wit.ListTrash, target),
		encode(wit.Mkdir, wit.Place{Target: target, Parents: true}))
}

// refuses requires that each request is denied and recorded, and that none changes a file.
func (p pool) refuses(requests ...request) {
	p.T.Helper()
	before := p.files()
	for _, r := range requests {
		result := p.ask(r)
		require.True(p.T, result.Failed && strings.HasPrefix(result.Text, "denied: "), "%s %q: %s", r.function, r.message, result.Text)
		require.NotContains(p.T, result.Text, p.Dir)
	}
	records := p.Audit()
	for _, record := range records[len(records)-len(requests):] {
		require.Equal(p.T, audit.Refused, record.Outcome)
		require.Len(p.T, record.Access, 1)
	}
	require.Equal(p.T, before, p.files())
	p.carriesOn()
}

// carriesOn requires that both modules answer their next call.
func (p pool) carriesOn() {
	p.T.Helper()
	p.othersAnswer()
	p.do("count", "").OK()
}

func (p pool) othersAnswer() {
	p.T.Helper()
	require.Equal(p.T, secret, p.Call("research_read_file", args{"path": "theirs.md"}).OK().Text)
}

func lastRecord(h *kit.Home) audit.Record {
	records := h.Audit()
	return records[len(records)-1]
}

// files is the whole home but for the audit log, which every call changes, and the host's record of the roots that it has seen.
func (p pool) files() tree {
	all := readTree(p.T, p.Dir)
	delete(all, ".openclaw/rockpool/audit.jsonl")
	return all.without(func(path, _ string) bool { return strings.HasPrefix(path, ".openclaw/rockpool/roots") })
}

// tree has each file's content by its relative path, and for anything else its type.
type tree map[string]string

var folder = fs.ModeDir.String()

func readTree(t testing.TB, root string) tree {
	t.Helper()
	all := tree{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name, inside := strings.CutPrefix(path, root+"/")
		if err != nil || !inside {
			return err
		}
		content := []byte(entry.Type().String())
		if entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		all[name] = string(content)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	return all
}

func (all tree) without(drop func(path, content string) bool) tree {
	rest := maps.Clone(all)
	maps.DeleteFunc(rest, drop)
	return rest
}

// lockFolder takes the lock that Rockpool's writers take.
func lockFolder(t testing.TB, path string) (unlock func()) {
	dir, err := os.Open(path)
	require.NoError(t, err)
	require.NoError(t, unix.Flock(int(dir.Fd()), unix.LOCK_EX))
	return func() { dir.Close() }
}
