package worker

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"rockpool/wit"
)

// guest carries messages between a module's stdio and the host, without reading them.
type guest struct {
	pipe    *Pipe
	memory  *memoryBudget
	limit   int64
	stdin   net.Buffers
	stdout  messageBuffer
	stderr  logBuffer
	started bool
}

func (g *guest) hostFunctions(names []string) []extism.HostFunction {
	functions := []extism.HostFunction{g.hostFunction(wit.ImportNext, Return)}
	for i, name := range names {
		functions = append(functions, g.hostFunction(name, Kind(i)))
	}
	return functions
}

func (g *guest) hostFunction(name string, kind Kind) extism.HostFunction {
	function := extism.NewHostFunctionWithStack(name, func(context.Context, *extism.CurrentPlugin, []uint64) {
		if !g.started {
			panic(errors.New("host functions work only during a call, not while a module starts"))
		}
		if err := g.exchange(kind); err != nil {
			panic(err) // wazero makes it a trap
		}
	}, nil, nil)
	function.SetNamespace(wit.ImportModule)
	return function
}

// exchange sends what the guest wrote as a frame of this kind, and waits for the host's next message.
func (g *guest) exchange(kind Kind) error {
	if kind == Return {
		g.sendLog()
	}
	if err := g.pipe.Send(kind, g.stdout.bytes); err != nil {
		return err
	}
	g.stdout.bytes = nil
	return g.receive()
}

func (g *guest) sendLog() {
	if len(g.stderr) > 0 {
		_ = g.pipe.Send(Log, g.stderr)
		g.stderr = nil
	}
}

// receive puts the host's next message on the guest's stdin, after its length.
func (g *guest) receive() error {
	_, message, err := g.pipe.Receive(wit.MaxMessage)
	g.stdin = net.Buffers{binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message}
	return err
}

// serve answers calls until the host goes. After any failure the process
// ends, because an instance that has trapped cannot be trusted to go on.
func (g *guest) serve(ctx context.Context, compiled *extism.CompiledPlugin) error {
	// Wazero's clock and random numbers are fake unless asked for. Nothing is mounted and there is no environment.
	config := wazero.NewModuleConfig().WithStdin(&g.stdin).WithStdout(&g.stdout).WithStderr(&g.stderr).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
	plugin, err := g.instantiate(experimental.WithMemoryAllocator(ctx, g.memory), compiled, config)
	if err != nil {
		return g.explain(err)
	}
	if err := g.call(ctx, plugin, wit.ExportStart); err != nil {
		return err
	}
	g.stdout.bytes, g.started = nil, true
	ReleaseMemorySoon()
	for err = g.receive(); err == nil; err = g.exchange(Return) {
		if err := g.call(ctx, plugin, wit.ExportCall); err != nil {
			return err
		}
	}
	return err
}

func (g *guest) instantiate(ctx context.Context, compiled *extism.CompiledPlugin, config wazero.ModuleConfig) (plugin *extism.Plugin, err error) {
	defer func() { // wazero panics when the first allocation is refused
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return compiled.Instance(ctx, extism.PluginInstanceConfig{ModuleConfig: config})
}

func (g *guest) call(ctx context.Context, plugin *extism.Plugin, export string) error {
	code, _, err := plugin.CallWithContext(ctx, export, nil)
	// Extism reports no error for a bare return code or for exit(0).
	if err == nil && (code != 0 || export == wit.ExportCall && len(g.stdout.bytes) == 0) {
		err = errors.New("it exited or returned without an answer")
	}
	if g.stdout.overflowed {
		err = fmt.Errorf("it sent a message over the limit of %d MiB", wit.MaxRead>>20)
	} else if err != nil {
		err = g.explain(err)
	}
	g.sendLog()
	return err
}

// explain names the cause of a trap in one line. A Go guest ends every panic
// as "unreachable", with the reason on stderr, and trap text carries stack traces.
func (g *guest) explain(err error) error {
	if g.memory.exhausted {
		return fmt.Errorf("it ran out of memory (limit %d MiB)", g.limit>>20)
	}
	cause := err.Error()
	for line := range strings.Lines(string(g.stderr)) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			cause = line
			break
		}
	}
	cause, _, _ = strings.Cut(cause, "\n")
	return errors.New(strings.TrimSuffix(cause, " (recovered by wazero)"))
}

// messageBuffer is the guest's stdout. It holds one message, up to the size limit.
type messageBuffer struct {
	bytes      []byte
	overflowed bool
}

func (b *messageBuffer) Write(p []byte) (int, error) {
	if len(b.bytes)+len(p) > wit.MaxMessage {
		b.overflowed = true
		panic(io.ErrShortWrite) // an error would let the guest carry on
	}
	b.bytes = append(b.bytes, p...)
	return len(p), nil
}

// logBuffer is the guest's stderr. It keeps the start of each call's output.
type logBuffer []byte

func (l *logBuffer) Write(p []byte) (int, error) {
	const limit = 16 << 10
	*l = append(*l, p[:min(len(p), limit-len(*l))]...)
	return len(p), nil
}
