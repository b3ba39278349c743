package lockdown

import (
	"os/exec"
	"runtime"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// RunWithin runs a program that can open nothing outside these folders, where the kernel has Landlock.
// Its three streams must be set, since /dev/null is outside.
func RunWithin(cmd *exec.Cmd, dirs ...string) error {
	if abi, _ := ll.LandlockGetABIVersion(); abi < 1 {
		return cmd.Run()
	}
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // a child inherits its thread's limits; never unlocked, so the thread ends here
		err := limitThread(dirs)
		if err == nil {
			err = cmd.Run()
		}
		done <- err
	}()
	return <-done
}

func limitThread(dirs []string) error {
	const everything = ll.AccessFSMakeSym<<1 - 1 // all the rights of Landlock's first version
	rules, err := ll.LandlockCreateRuleset(&ll.RulesetAttr{HandledAccessFS: everything}, 0)
	if err != nil {
		return err
	}
	defer unix.Close(rules) //nolint:errcheck // nothing was written
	for _, dir := range dirs {
		fd, err := unix.Open(dir, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		err = ll.LandlockAddPathBeneathRule(rules, &ll.PathBeneathAttr{ParentFd: fd, AllowedAccess: everything}, 0)
		if _ = unix.Close(fd); err != nil {
			return err
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(rules), 0, 0); errno != 0 {
		return errno
	}
	return nil
}
