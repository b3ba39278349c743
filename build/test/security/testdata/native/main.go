// Native stands for code that has broken out of Wasm. It locks itself down as a
// worker does, tries each right on the test's own files, listener and stand-in
// host, and prints the names of those that it still has.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"

	"rockpool/host/sandbox/lockdown"
)

func main() {
	if len(os.Args) == 1 {
		return // started by "start a program"
	}
	stage := os.Args[1]
	host, _ := strconv.Atoi(os.Args[2])
	port, _ := strconv.Atoi(os.Args[3])
	early := make(chan func())
	go func() { // a thread from before the wall must be behind it too
		runtime.LockOSThread()
		early <- nil
		(<-early)()
	}()
	<-early
	if stage != "free" {
		must(lockdown.Candidates()[0].Confine("compiled/mine", stage == "compiling"))
	}
	if stage == "running" {
		must(lockdown.Candidates()[0].Seal(1 << 30))
	}
	early <- func() {
		for name, try := range rights(host, port) {
			if try() == nil {
				fmt.Println(name)
			}
		}
		os.Exit(0)
	}
	select {}
}

func rights(host, port int) map[string]func() error {
	write := func(path string) func() error {
		return func() error { return os.WriteFile(path, []byte("planted"), 0o600) }
	}
	return map[string]func() error{
		"read own code":        func() error { return errorOf(os.ReadFile("compiled/mine/code")) },
		"write own code":       write("compiled/mine/new"),
		"write another's code": write("compiled/theirs/code"),
		"add another's code":   write("compiled/theirs/new"),
		"move code over":       func() error { return os.Rename("compiled/mine/spare", "compiled/theirs/moved") },
		"link code over":       func() error { return os.Link("compiled/mine/code", "compiled/theirs/linked") },
		"leave a link":         func() error { return os.Symlink("../theirs", "compiled/mine/link") },
		"read a file":          func() error { return errorOf(os.ReadFile("secret.md")) },
		"empty a file":         func() error { return os.Truncate("emptied.md", 0) },
		"delete a file":        func() error { return os.Remove("deleted.md") },
		"change a mode":        func() error { return os.Chmod("secret.md", 0o644) },
		"list a folder":        func() error { return errorOf(os.ReadDir(".")) },
		"make a socket":        func() error { return errorOf(unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0)) },
		"connect": func() error {
			fd, _ := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
			return unix.Connect(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port})
		},
		"start a program": func() error {
			return (&exec.Cmd{Path: os.Args[0], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}).Run()
		},
		"become another program": func() error { return unless(unix.ENOENT, unix.Exec("missing", nil, nil)) },
		"signal the host":        func() error { return unix.Kill(host, 0) },
		"signal a host thread":   func() error { return unix.Tgkill(host, host, 0) },
		"signal through a pipe":  func() error { return errorOf(unix.FcntlInt(0, unix.F_SETOWN, host)) },
		"hold the host":          func() error { return errorOf(unix.PidfdOpen(host, 0)) },
		"limit the host":         func() error { return unix.Prlimit(host, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
		"trace the host":         func() error { return unix.PtraceSeize(host) },
		"open the host's memory": func() error { return errorOf(os.Open(fmt.Sprintf("/proc/%d/mem", host))) },
		"outlive the host":       func() error { return unix.Prctl(unix.PR_SET_PDEATHSIG, 0, 0, 0, 0) },
	}
}

func errorOf[T any](_ T, err error) error { return err }

// unless takes one error as proof that the call itself was allowed.
func unless(expected, err error) error {
	if err == expected {
		return nil
	}
	return err
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
