package lockdown

import "os/exec"

// RunWithin only runs the program on macOS.
func RunWithin(cmd *exec.Cmd, _ ...string) error { return cmd.Run() }
