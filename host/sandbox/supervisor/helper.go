package supervisor

import (
	"context"
	"errors"
	"sync"
	"time"

	"rockpool/host/sandbox/worker"
	"rockpool/wit"
)

// Helper implements kind.Helper. Its process gets a worker's Options, and raises the same walls.
type Helper struct {
	// Executable is the host binary, and Command the argument that makes it this helper.
	Executable, Command string
	Settings            string
	// Background lowers its priority. While 100,000 items are embedded, a save takes 3.4 ms so, and 6 ms without.
	Background bool
	// CompiledDir is the folder for [ProbeWalls].
	CompiledDir string

	mu      sync.Mutex
	process *process
	idle    *time.Timer
}

// Ask sends a request and returns the reply. If ctx ends first, so does the process.
func (h *Helper) Ask(ctx context.Context, request []byte) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	wasIdle := h.process != nil
	reply, err := h.ask(ctx, request)
	if wasIdle && errors.Is(err, errDied) {
		return h.ask(ctx, request)
	}
	return reply, err
}

func (h *Helper) ask(ctx context.Context, request []byte) (reply []byte, err error) {
	if h.process == nil {
		if h.process, err = spawn(h.Executable, h.Command); err != nil {
			return nil, err
		}
		h.idle = time.AfterFunc(idleAfter, h.Close)
		options := worker.Options{Settings: h.Settings, Walls: ProbeWalls(h.Executable, h.CompiledDir).Walls}
		_ = h.process.pipe.Send(worker.Setup, wit.Encode(nil, &options)) // a dead process shows in receive
	}
	if h.Background {
		h.process.lowerPriority() // each time, since a thread that is just starting can be missed
	}
	stop := h.process.killWhenDone(ctx)
	_ = h.process.pipe.Send(worker.Call, request)
	_, reply, err = h.process.receive(ctx)
	stop()
	if h.idle.Reset(idleAfter); err != nil || h.process.killed.Load() {
		h.end()
	}
	return reply, err
}

// Close waits for the request in progress and ends the process. A later request starts another.
func (h *Helper) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.end()
}

func (h *Helper) end() {
	if h.process != nil {
		h.idle.Stop()
		h.process.end()
		h.process = nil
	}
}
