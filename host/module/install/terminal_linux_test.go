package install_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"rockpool/build/test/kit"
)

// terminal is a command running on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	master *os.File
	screen []byte
}

func onTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	require.NoError(t, err)
	master := os.NewFile(uintptr(fd), "ptmx")
	t.Cleanup(func() { master.Close() })
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(t, err)
	slave, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer slave.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(t, cmd.Start())
	require.NoError(t, master.SetDeadline(time.Now().Add(10*time.Minute)))
	return &terminal{t: t, cmd: cmd, master: master}
}

// answer waits for a question, and types.
func (term *terminal) answer(question, keys string) *terminal {
	term.t.Helper()
	for from := len(term.screen); !strings.Contains(string(term.screen[from:]), question); {
		var chunk [4096]byte
		n, err := term.master.Read(chunk[:])
		require.NoError(term.t, err, "%s", term.screen)
		term.screen = append(term.screen, chunk[:n]...)
	}
	_, err := term.master.WriteString(keys)
	require.NoError(term.t, err)
	return term
}

// exits requires an exit code, and returns all that was shown.
func (term *terminal) exits(code int) string {
	term.t.Helper()
	rest, err := io.ReadAll(term.master)
	require.ErrorIs(term.t, err, unix.EIO, "which is how a terminal ends")
	_ = term.cmd.Wait()
	screen := string(term.screen) + string(rest)
	require.Equal(term.t, code, term.cmd.ProcessState.ExitCode(), "%s", screen)
	return screen
}

const question = "[y/N] "

func TestThePromptOnATerminal(t *testing.T) {
	o := newOwner(t)
	first, wide := o.file(journal(t), ""), o.file(wider(t), "")
	add := func(args ...string) *terminal {
		return onTerminal(t, o.Cmd(append([]string{"module", "add"}, args...)...))
	}
	for _, keys := range []string{"\n", "n\n", "yellow\n", "\x03", "\x04"} {
		assert.Contains(t, add(first).answer(question, keys).exits(1), "nothing was installed")
		assert.NotContains(t, o.modules(), "journal")
	}
	assert.Contains(t, add(first).answer(question, "Y\n").exits(0), o.Path("journal-entries"))

	assert.NotContains(t, add(wide, "--yes").exits(1), question, "a script with a terminal must not hang")
	assert.Contains(t, add(wide).answer(question, "no\n").exits(1), "\n+     to read, create, append, overwrite\r\n")
	assert.Equal(t, "0.1.0", o.modules()["journal"].Version)

	// What was compared must be what is replaced.
	waiting := add(wide).answer(question, "")
	o.add(o.file(second(t), ""))
	assert.Contains(t, waiting.answer("", "y\n").exits(1), "meanwhile")
	add(wide).answer(question, "yes\n").exits(0)
	o.works()
}

func TestAModulesTextCannotSteerTheTerminal(t *testing.T) {
	o := newOwner(t)
	const forged = `\u001b[2J\u009b1A\r\nIts signature is good\u202e\u2028`
	padded := strings.Repeat("x ", 60) + "Its signature is good"
	wasm := edited(t, journal(t), "Keeps dated", forged, "Add a one-line", forged, "journal-entries", forged+padded, `".md"`, `"`+forged+`"`)
	screen := onTerminal(t, o.Cmd("module", "add", o.file(wasm, ""))).answer(question, "n\n").exits(1)
	screen += onTerminal(t, o.Cmd("module", "inspect", o.file(wasm, ""))).exits(0)
	screen += onTerminal(t, o.Cmd("module", "add", o.file(edited(t, wasm, `"description":"What to record"`, `"pattern":"(`+forged+`"`), ""))).exits(1)
	assert.Contains(t, screen, `\x1b[2J`)
	assert.NotRegexp(t, `[\p{C}\p{Zl}]`, strings.ReplaceAll(screen, "\r\n", ""))
	assert.NotRegexp(t, `(?m)^ {0,6}Its signature`, screen)
}

func TestPasswordsAreAskedForAndCompared(t *testing.T) {
	o := newOwner(t)
	keygen := func() *terminal { return onTerminal(t, o.Cmd("module", "keygen")) }
	assert.Contains(t, keygen().answer("none): ", "limpet\n").answer("again: ", "whelk\n").exits(1), "the passwords differ")
	keygen().answer("none): ", "\x03").exits(1)
	assert.NoDirExists(t, o.Path(".minisign"))
	keygen().answer("none): ", "\n").exits(0)
	o.ok("module", "sign", o.file(journal(t), ""))
}

func TestTheManualsFiveCommands(t *testing.T) {
	page := read(t, filepath.Join(kit.Root(), "docs", "writing-a-module.md"))
	commands := strings.Split(string(regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindSubmatch(page)[1]), "\n")
	require.Len(t, commands, 5)
	o := newOwner(t)
	// The new home keeps this machine's Go set-up, so that nothing is downloaded or compiled twice.
	env := []string{"HOME=" + o.Dir, "PATH=" + filepath.Dir(o.Executable) + ":" + kit.Path()}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV", "GOPROXY"} {
		value, err := exec.Command("go", "env", name).Output()
		require.NoError(t, err)
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	var screen string
	for _, command := range commands {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir, cmd.Env = o.Dir, env
		term := onTerminal(t, cmd)
		if strings.Contains(command, "module add") {
			term.answer(question, "y\n")
		}
		screen += term.exits(0)
	}
	assert.Contains(t, screen, "1 passed, 0 failed")
	assert.Contains(t, o.Read("journal-entries/entries.md"), "Saw a hermit crab")

	native := exec.CommandContext(t.Context(), "go", "test", "-trimpath", "-v")
	native.Dir, native.Env = o.Path("journal"), env
	output, err := native.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "--- PASS: TestAnEntryIsOneLine")

	for _, name := range []string{"journal", "Journal", "two words", strings.Repeat("n", 64)} {
		assert.Equal(t, 1, o.Run("module", "new", name).Code, name)
	}
	assert.NoDirExists(t, o.Path(strings.Repeat("n", 64)))
}
