package lockdown

import (
	"errors"
	"os"
	"runtime"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Available asks the kernel what it offers.
func Available() Support {
	abi, err := ll.LandlockGetABIVersion()
	return Support{Landlock: err == nil && abi > 0, Seccomp: seccomp.Supported()}
}

// ChildAttributes puts a worker in its own process group, out of a terminal's
// reach, and has the kernel end it with the host.
func ChildAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// Confine leaves the process one folder, and the system calls that loading a
// module needs. It comes before the module's bytes are parsed.
func Confine(dir string, writable bool) error {
	rule := landlock.RODirs(dir)
	if writable {
		rule = landlock.RWDirs(dir)
	}
	if err := landlock.V6.BestEffort().Restrict(rule); err != nil {
		return err
	}
	// The second row is for Seal.
	calls := []string{
		"openat", "fstat", "fcntl", "lseek", "fsync", "mkdirat", "renameat", "unlinkat", statAt(),
		"seccomp", "prctl", "prlimit64",
	}
	return allowOnly(calls...)
}

func statAt() string {
	if runtime.GOARCH == "arm64" {
		return "fstatat"
	}
	return "newfstatat"
}

// LimitMemory caps all that the process can write to, Wasm tables and native stacks included.
func LimitMemory(bytes uint64) error {
	var limit unix.Rlimit
	if err := unix.Prlimit(0, unix.RLIMIT_DATA, nil, &limit); err != nil {
		return err
	}
	bytes = min(bytes, limit.Max)
	return errors.Join(
		unix.Prlimit(0, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil),
		unix.Prlimit(0, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)) // a core file would hold the user's notes
}

// Seal leaves the process its open pipes, its memory and its own threads.
func Seal(memoryBytes uint64) error {
	if err := LimitMemory(memoryBytes); err != nil {
		return err
	}
	if !seccomp.Supported() { // with it, nothing can be opened anyway
		return landlock.V6.BestEffort().Restrict()
	}
	return allowOnly()
}

// allowOnly fails every system call but these and the Go runtime's own.
func allowOnly(calls ...string) error {
	if !seccomp.Supported() {
		return nil
	}
	runtime.LockOSThread() // no_new_privs is set for one thread, which must then load the filter
	defer runtime.UnlockOSThread()
	calls = append(calls,
		"read", "pread64", "write", "close", "exit", "exit_group", "restart_syscall",
		"mmap", "munmap", "mprotect", "madvise", "futex", "sched_yield", "sched_getaffinity",
		"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "getpid", "gettid",
		"nanosleep", "clock_gettime", "getrandom", "epoll_create1", "epoll_ctl", "epoll_pwait", "eventfd2")
	only := func(name string, operation seccomp.Operation, first uint64) seccomp.NameWithConditions {
		return seccomp.NameWithConditions{Name: name, Conditions: []seccomp.Condition{{Operation: operation, Value: first}}}
	}
	return seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{{
			Action: seccomp.ActionAllow,
			Names:  calls,
			NamesWithCondtions: []seccomp.NameWithConditions{
				only("clone", seccomp.BitsSet, unix.CLONE_THREAD),
				only("tgkill", seccomp.Equal, uint64(os.Getpid())),
			},
		}}},
	})
}
