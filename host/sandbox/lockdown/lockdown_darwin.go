package lockdown

// Available reports no wall: macOS has no supported way for a process to raise one.
func Available() Support { return Support{} }

// Confine does nothing on macOS.
func Confine(string, bool) error { return nil }

// LimitMemory does nothing on macOS, whose limits ignore mapped memory.
func LimitMemory(uint64) error { return nil }

// Seal does nothing on macOS.
func Seal(uint64) error { return nil }
