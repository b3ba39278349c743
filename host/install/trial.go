package install

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"rockpool/host/supervisor"
)

// try compiles the module and starts it once, with no grants, so that one which cannot run never
// replaces one that can.
func (p *Plan) try(ctx context.Context) error {
	m := p.Module
	settings, _ := json.Marshal(m.Settings) // it came from JSON
	runner := supervisor.New(supervisor.Spec{
		Executable: p.installed.Executable, CompiledDir: p.installed.Config.CompiledDir(m.Name()),
		Code:     func() ([]byte, string, error) { return p.wasm, p.Pin.SHA256, nil },
		Settings: settings, MemoryBytes: m.Manifest.Limits.Memory(), Timeout: m.Manifest.Limits.Timeout(m.Settings), Log: io.Discard,
	})
	defer runner.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	_, err := runner.Call(ctx, startOnly(cancel))
	switch {
	case errors.Is(context.Cause(ctx), errStarted):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("it does not start within its time limit")
	}
	return err
}

var errStarted = errors.New("the module has started")

// startOnly is a call that ends as soon as the module is ready for it.
type startOnly context.CancelCauseFunc

func (cancel startOnly) Request(time.Duration) []byte {
	cancel(errStarted)
	return nil
}

func (startOnly) Serve(context.Context, string, []byte, []byte) ([]byte, error) {
	return nil, errStarted
}
func (startOnly) Finish() {}
