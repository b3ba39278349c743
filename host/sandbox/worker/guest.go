package worker

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"rockpool/wit"
)

// guest carries messages between a module's stdio and the host, without reading them.
type guest struct {
	pipe    *Pipe
	memory  *budget
	limit   int64
	stdin   inbox
	stdout  outbox
	stderr  logbook
	started bool
}

func (g *guest) hostFunctions() []extism.HostFunction {
	functions := []extism.HostFunction{g.hostFunction(wit.ImportNext, g.next)}
	for i, name := range wit.Imports() {
		functions = append(functions, g.hostFunction(name, func() error {
			err := g.flush(Kind(i))
			g.pipe.Await()
			return errors.Join(err, g.fill())
		}))
	}
	return functions
}

func (g *guest) hostFunction(name string, run func() error) extism.HostFunction {
	function := extism.NewHostFunctionWithStack(name, func(context.Context, *extism.CurrentPlugin, []uint64) {
		if !g.started {
			panic(errors.New("host functions work only during a call, not while a module starts"))
		}
		if err := run(); err != nil {
			panic(err) // wazero makes it a trap
		}
	}, nil, nil)
	function.SetNamespace(wit.ImportModule)
	return function
}

// next hands over the guest's response and waits for another call.
func (g *guest) next() error {
	g.flushLog()
	return errors.Join(g.flush(Return), g.fill())
}

func (g *guest) flushLog() {
	if len(g.stderr) > 0 {
		_ = g.pipe.Send(Log, g.stderr)
		g.stderr = g.stderr[:0]
	}
}

// flush sends what the guest wrote.
func (g *guest) flush(kind Kind) error {
	err := g.pipe.Send(kind, g.stdout.bytes)
	g.stdout.bytes = Recycle(g.stdout.bytes)
	return err
}

// fill waits for the host's next message and offers it to the guest.
func (g *guest) fill() (err error) {
	_, g.stdin.message, err = g.pipe.Receive(Recycle(g.stdin.message), wit.MaxMessage)
	g.stdin.size = binary.LittleEndian.AppendUint32(nil, uint32(len(g.stdin.message)))
	g.stdin.rest = g.stdin.message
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
	time.AfterFunc(50*time.Millisecond, func() { // the first answer does not wait for this
		debug.SetGCPercent(50)
		debug.FreeOSMemory()
	})
	for err = g.fill(); err == nil; err = g.next() {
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
	g.flushLog()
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

// inbox is the guest's stdin: a message's length, then the message.
type inbox struct{ size, rest, message []byte }

func (b *inbox) Read(p []byte) (int, error) {
	source := &b.size
	if len(b.size) == 0 {
		source = &b.rest
	}
	if len(*source) == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	n := copy(p, *source)
	*source = (*source)[n:]
	return n, nil
}

// outbox is the guest's stdout.
type outbox struct {
	bytes      []byte
	overflowed bool
}

func (b *outbox) Write(p []byte) (int, error) {
	if len(b.bytes)+len(p) > wit.MaxMessage {
		b.overflowed = true
		panic(io.ErrShortWrite) // an error would let the guest carry on
	}
	b.bytes = append(b.bytes, p...)
	return len(p), nil
}

// logbook is the guest's stderr. It keeps the start of each call's output.
type logbook []byte

func (l *logbook) Write(p []byte) (int, error) {
	const limit = 16 << 10
	*l = append(*l, p[:min(len(p), limit-len(*l))]...)
	return len(p), nil
}
