// Package lockdown is the second wall: it takes a process's rights away, so
// that code which breaks out of Wasm still finds nothing to reach.
package lockdown

// Support says which parts of the wall this system has.
type Support struct {
	// Landlock limits what the compiler and loader can open.
	Landlock bool
	// Seccomp leaves a running worker no way to open, connect, start or signal anything.
	Seccomp bool
}
