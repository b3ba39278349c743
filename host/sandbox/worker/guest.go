package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"rockpool/host/module/manifest"
)

// abi is a way for a module to take calls and to use host functions. The host sees the same frames for each.
type abi interface {
	// link returns what to compile, and the host functions that it may import.
	link(wasm []byte) (extism.Manifest, []extism.HostFunction, error)
	// serve answers calls until the host goes. After a trap the process ends, because the instance cannot be trusted to go on.
	serve(ctx context.Context, compiled *extism.CompiledPlugin) error
}

// guest is what every abi needs: the pipe to the host, and the module's memory and log.
type guest struct {
	options Options
	pipe    *Pipe
	memory  memoryBudget
	log     logBuffer
}

func newGuest(pipe *Pipe, options Options) abi {
	g := guest{options: options, pipe: pipe, memory: memoryBudget{left: uint64(options.MemoryBytes)}}
	if options.ABI == manifest.ExtismABI {
		return &extismGuest{guest: g}
	}
	return &sdkGuest{guest: g}
}

// instantiate makes the module's one instance. Nothing is mounted and there is no environment.
func (g *guest) instantiate(ctx context.Context, compiled *extism.CompiledPlugin, config wazero.ModuleConfig) (plugin *extism.Plugin, err error) {
	defer func() {
		if cause := recover(); cause != nil { // wazero panics when the first allocation is refused
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = g.explain(err)
		}
	}()
	// Wazero's clock and random numbers are fake unless asked for.
	config = config.WithStderr(&g.log).WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
	return compiled.Instance(experimental.WithMemoryAllocator(ctx, &g.memory), extism.PluginInstanceConfig{ModuleConfig: config})
}

// explain names the cause of a trap in one line. A Go guest ends every panic
// as "unreachable", with the reason on stderr, and trap text carries stack traces.
func (g *guest) explain(err error) error {
	if g.memory.exhausted {
		return fmt.Errorf("it ran out of memory (limit %d MiB)", g.options.MemoryBytes>>20)
	}
	cause := err.Error()
	for line := range strings.Lines(string(g.log)) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			cause = line
			break
		}
	}
	cause, _, _ = strings.Cut(cause, "\n")
	return errors.New(strings.TrimSuffix(cause, " (recovered by wazero)"))
}

func (g *guest) sendLog() {
	if len(g.log) > 0 {
		_ = g.pipe.Send(Log, g.log) // a broken pipe shows in the next frame
		g.log = nil
	}
}

// logBuffer keeps the start of what a module prints in each call.
type logBuffer []byte

func (l *logBuffer) Write(p []byte) (int, error) {
	const limit = 16 << 10
	*l = append(*l, p[:min(len(p), limit-len(*l))]...)
	return len(p), nil
}
