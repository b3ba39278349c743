package gateway

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// noLoopback is the exit code of a second run whose namespace is of no use, as under AppArmor.
const noLoopback = 97

func isolate() error {
	switch os.Getenv(isolatedVar) {
	case "":
		return runInNamespace()
	case "entering":
		if raiseLoopback() != nil {
			os.Exit(noLoopback)
		}
		return os.Setenv(isolatedVar, "namespace")
	default:
		return nil
	}
}

func runInNamespace() error {
	// Tests build Go programs, and cannot fetch what those need from inside. If this fails, the
	// build that lacks a module says so.
	_ = exec.Command("go", "mod", "download").Run()

	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), isolatedVar+"=entering")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Pdeathsig: unix.SIGKILL}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("no network namespace: %w", err)
	}
	_ = cmd.Wait() // the exit code says it all
	if cmd.ProcessState.ExitCode() == noLoopback {
		return errors.New("no loopback in the network namespace")
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// ownGroup also ends the gateway when a test is killed at its timeout.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: unix.SIGTERM}
}
