package worker

import (
	"fmt"

	"rockpool/host/module/manifest"
	"rockpool/host/sandbox/lockdown"
	"rockpool/wit"
)

// Kind says what a frame on the pipe between host and worker holds. Values
// below Setup are a request for the function at that index of Options.Functions.
type Kind byte

// The frame kinds.
const (
	// From the host.
	Setup Kind = 0xf0 + iota
	Wasm
	Call
	Reply

	// From the worker.
	Loaded
	Log
	Return
	Crash
)

// Options is the payload of a Setup frame.
type Options struct {
	ABI manifest.ABI
	// CompiledDir holds this module's native code and no other's.
	CompiledDir string
	// Walls are those to raise. With Probe, the worker only tries them, in CompiledDir, and exits.
	Walls lockdown.Walls
	Probe bool
	// CompileOnly fills CompiledDir and exits. No guest code runs.
	CompileOnly bool
	Settings    string
	MemoryBytes int64
	// Functions are the host functions to link.
	Functions []string
}

var errTooLarge = fmt.Errorf("it sent a message over the limit of %d MiB", wit.MaxRead>>20)
