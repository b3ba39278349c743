package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"rockpool/host/sandbox/keeper"
	"rockpool/wit"
)

const (
	maxStderr = 64 << 10
	// drainTime bounds the wait for pipes that a process outside the group still holds.
	drainTime = time.Second
)

// group is a running program, all that it has started, and their keeper.
type group struct {
	stdin, stdout *os.File
	// kill ends every process of the group.
	kill func()
	// done is closed once they have been killed and exitCode and stderr are set.
	done     chan struct{}
	exitCode int
	stderr   tail
}

// start runs the program in a group of its own.
func (g *Grant) start(dir string, args []string) (*group, error) {
	cmd, err := g.command(dir, args)
	if err != nil {
		return nil, err
	}
	running, err := startGroup(g.setup.Executable, cmd)
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return nil, wit.Invalid.Errorf("%s could not be started (%v); check the setting %s", g.name(), errno, g.setup.Key(g.rules.Program.Setting))
	}
	return running, err
}

func startGroup(executable string, cmd *exec.Cmd) (*group, error) {
	killGroup, err := keeper.Keep(executable, cmd)
	if err != nil {
		return nil, err
	}
	p := &group{done: make(chan struct{})}
	stdin, toStdin, errIn := os.Pipe()
	fromStdout, stdout, errOut := os.Pipe()
	fromStderr, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	p.stdin, p.stdout = toStdin, fromStdout
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	err = errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		killGroup()
		closeAll(toStdin, fromStdout, fromStderr)
		return nil, err
	}
	p.kill = func() {
		killGroup()
		_ = cmd.Process.Kill() // in case it has left the group
	}
	go p.watch(cmd, fromStderr)
	return p, nil
}

// watch ends the group when the program exits, so that nothing it started outlives it.
func (p *group) watch(cmd *exec.Cmd, stderr *os.File) {
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(&p.stderr, stderr) })
	_ = cmd.Wait()
	p.exitCode = cmd.ProcessState.ExitCode()
	p.kill()
	for _, pipe := range []*os.File{p.stdin, p.stdout, stderr} {
		_ = pipe.SetDeadline(time.Now().Add(drainTime))
	}
	copying.Wait()
	stderr.Close()
	close(p.done)
}

// end kills the group and waits until it is gone.
func (p *group) end() {
	p.kill()
	<-p.done
	closeAll(p.stdin, p.stdout)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-maxStderr):]
	return len(p), nil
}
