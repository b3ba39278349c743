package kit

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Terminal is a command running on a pseudo-terminal.
type Terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	master *os.File
	screen []byte
}

// OnTerminal starts a command on a new pseudo-terminal.
func OnTerminal(t *testing.T, cmd *exec.Cmd) *Terminal {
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
	return &Terminal{t: t, cmd: cmd, master: master}
}

// Answer waits for a question, or any other text, and types.
func (term *Terminal) Answer(question, keys string) *Terminal {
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

// Exits requires an exit code, and returns all that was shown.
func (term *Terminal) Exits(code int) string {
	term.t.Helper()
	rest, err := io.ReadAll(term.master)
	require.ErrorIs(term.t, err, unix.EIO, "which is how a terminal ends")
	_ = term.cmd.Wait()
	screen := string(term.screen) + string(rest)
	require.Equal(term.t, code, term.cmd.ProcessState.ExitCode(), "%s", screen)
	return screen
}
