package security

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
	"rockpool/wit"
)

// failAt makes a system call fail on these paths of the home alone. The fault is in strace's form.
func failAt(h *kit.Home, fault string, paths ...string) {
	call, _, _ := strings.Cut(fault, ":")
	command := fmt.Sprintf("exec '%s' -f -o /dev/null --quiet=all --trace=%s --inject=%s", kit.Program(h.T, "strace"), call, fault)
	for _, path := range paths {
		command += fmt.Sprintf(" -P '%s'", h.Path(path))
	}
	h.Executable = kit.Script(h.T, fmt.Sprintf(`%s '%s' "$@"`, command, h.Executable))
}

func TestADriveThatCannotLockAFolder(t *testing.T) {
	t.Parallel()
	for _, errno := range []string{"EISDIR", "ENOLCK", "EOPNOTSUPP"} {
		h := kit.NewHome(t, nil)
		h.Write(notesRoot+"a.md", "one")
		failAt(h, "flock:error="+errno, notesRoot, notesRoot+".trash/rockpool")
		h.Call("research_edit_file", args{"path": "a.md", "old_text": "one", "new_text": "two"}).OK()
		require.Equal(t, "two", h.Read(notesRoot+"a.md"))
		require.Len(t, readTree(t, h.State("locks")), 2)
	}
}

func TestASystemWithoutRenameat2(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, args{"notes": args{"organize": true}}).Inject("renameat2:error=ENOSYS")
	for _, name := range []string{"a.md", "b.md"} {
		h.Call("research_write_file", args{"path": name, "content": name}).OK()
	}
	h.Call("research_move", args{"from": "a.md", "to": "b.md"}).Fails("already exists")
	h.Call("research_move", args{"from": "a.md", "to": "c.md"}).OK()
	require.Equal(t, "a.md", h.Read(notesRoot+"c.md"))
}

func TestFilesThatAreOnlyInTheCloud(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	for _, name := range []string{"here.md", "away.md", "far/a.md"} {
		h.Write(notesRoot+name, "walrus")
	}
	failAt(h, "getdents64,pread64:error=EDEADLK", notesRoot+"far", notesRoot+"away.md")
	found := h.Call("research_search", args{"query": "walrus"}).OK()
	require.Len(t, found.Data["hits"], 1)
	require.Regexp(t, "not downloaded.*far", found.Text)
	h.Call("research_read_file", args{"path": "away.md"}).Fails("not downloaded")
}

func TestAFolderThatMacOSProtects(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	h.Write(notesRoot+"a.md", "")
	failAt(h, "getdents64:error=EPERM", notesRoot)
	h.Call("research_list_dir", args{}).Fails("Privacy & Security")
}

func TestALargeFolderInPagesAndWithNewNames(t *testing.T) {
	t.Parallel()
	p := newPool(t, args{"root": "~/large"})
	for i := range 300 {
		p.Write(fmt.Sprintf("large/a/%d’s.md", i), "")
		p.Write(fmt.Sprintf("large/a-b/%d/%d.md", i%7, i%40), "")
	}
	for _, step := range []int64{50, 33} { // a module may use less of a page than it asked for
		var paged []string
		for more := true; more; {
			page := replyOf[wit.Listing](t, p.ask(encode(wit.List, wit.ListRequest{Target: at("notes", ""), Recursive: true, Offset: int64(len(paged)), Limit: 50})))
			for _, entry := range page.Entries[:min(step, int64(len(page.Entries)))] {
				paged = append(paged, entry.Path)
			}
			more = page.More || int64(len(page.Entries)) > step
		}
		require.Equal(t, p.listed("notes"), paged)
	}
	p.ask(write(at("notes", "a/Ann’s.md"), wit.Create, "")).OK()
	p.ask(write(at("notes", "a/ann's.md"), wit.Create, "")).Fails("already exists")
	require.NoError(t, os.Rename(p.Path("large/a/Ann’s.md"), p.Path("large/a/Bob’s.md")))
	p.ask(write(at("notes", "a/bob's.md"), wit.Create, "")).Fails("already exists")
	p.ask(write(at("notes", "a/ann's.md"), wit.Create, "")).OK()
}
