package security

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"rockpool/build/test/kit"
)

// acl is u::rw-,u:4242:rw-,g::---,m::rw-,o::--- as the kernel stores it.
const acl = "\x02\x00\x00\x00" + "\x01\x00\x06\x00\xff\xff\xff\xff" + "\x02\x00\x06\x00\x92\x10\x00\x00" +
	"\x04\x00\x00\x00\xff\xff\xff\xff" + "\x10\x00\x06\x00\xff\xff\xff\xff" + "\x20\x00\x00\x00\xff\xff\xff\xff"

func attributesOf(t *testing.T, path string) []any {
	var stat unix.Stat_t
	require.NoError(t, unix.Stat(path, &stat))
	all := []any{stat.Mode, stat.Uid, stat.Gid}
	for _, name := range []string{"system.posix_acl_access", "user.tag"} {
		value := make([]byte, 256)
		size, _ := unix.Getxattr(path, name, value)
		all = append(all, string(value[:max(size, 0)]))
	}
	return all
}

func TestAChangeKeepsAccessAndAttributes(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, args{"notes": args{"organize": true}})
	for _, name := range []string{"shared.md", "plain.md"} {
		h.Write(notesRoot+name, "one\n")
		require.NoError(t, os.Chmod(h.Path(notesRoot, name), 0o600))
	}
	shared := h.Path(notesRoot, "shared.md")
	kit.Need(t, unix.Setxattr(shared, "system.posix_acl_access", []byte(acl), 0) == nil, "this drive has no ACLs")
	require.NoError(t, unix.Setxattr(shared, "user.tag", []byte("red"), 0))
	require.NoError(t, unix.Setxattr(h.Path(notesRoot), "system.posix_acl_default", []byte(acl), 0))
	if os.Getuid() == 0 {
		require.NoError(t, os.Chown(shared, 4243, 4244))
	}
	for _, name := range []string{"shared.md", "plain.md"} {
		before := attributesOf(t, h.Path(notesRoot, name))
		change := func(tool string, a args) {
			a["path"] = name
			h.Call(tool, a).OK()
			require.Equal(t, before, attributesOf(t, h.Path(notesRoot, name)), "%s %s", tool, name)
		}
		change("research_edit_file", args{"old_text": "one", "new_text": "two"})
		change("research_append_file", args{"content": "three\n"})
		change("research_write_file", args{"content": "four\n", "overwrite": true})
		change("research_restore_file", args{"version": versionsOf(h, name)[0]})
		change("research_restore_file", args{"version": h.Call("research_trash_file", args{"path": name}).OK().Data["version"]})
	}
}

// In a user namespace that knows one user, an ACL that names another cannot be set again.
func TestAnEditThatWouldLoseAccessRulesIsRefused(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	h.Write(notesRoot+"a.md", "one")
	kit.Need(t, unix.Setxattr(h.Path(notesRoot, "a.md"), "system.posix_acl_access", []byte(acl), 0) == nil, "this drive has no ACLs")
	cmd := h.Cmd("call", "research_edit_file", `{"path":"a.md","old_text":"one","new_text":"two"}`)
	cmd.SysProcAttr = asUser(1000, 0)
	output, _ := cmd.CombinedOutput()
	kit.Need(t, cmd.ProcessState != nil, "this system allows no user namespace")
	require.Contains(t, string(output), "would lose its")
	require.Equal(t, "one", h.Read(notesRoot+"a.md"))
}
