// Package supervisor keeps one module's worker: it starts it on first use,
// passes it one call at a time, and kills it when a call overruns or it sits idle.
package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// MaxQueue is how many calls may be running in or waiting for one module.
	MaxQueue = 128

	idleAfter = 5 * time.Minute
)

// Why a call was never started.
var (
	ErrBusy   = fmt.Errorf("it already has %d calls waiting; try again when they are done", MaxQueue)
	ErrClosed = errors.New("it is shutting down; try again")
)

// Spec is what a worker is made from.
type Spec struct {
	// Executable is the host binary.
	Executable string
	// Code returns the module and its digest.
	Code func() (wasm []byte, digest string, err error)
	// CompiledDir gets a folder for each digest.
	CompiledDir string
	Settings    []byte
	// Functions are the host functions that the module may import.
	Functions   []string
	MemoryBytes int64
	Timeout     time.Duration
	// Log receives what the module prints.
	Log io.Writer
}

// Exchange is the host's side of one call.
type Exchange interface {
	// Request encodes the call.
	Request(timeLeft time.Duration) []byte
	// Serve performs a host function and appends its reply to buf. An error ends the worker.
	Serve(ctx context.Context, function string, request, buf []byte) (reply []byte, err error)
	// Finish runs before the next call may start.
	Finish()
}

// Supervisor runs one module. It is safe for concurrent use.
type Supervisor struct {
	spec    Spec
	life    context.Context
	stop    context.CancelFunc
	waiting atomic.Int32

	// Whoever has put a token in turn owns worker and idle.
	turn   chan struct{}
	worker *process
	idle   *time.Timer

	compilations singleflight.Group
	// compiling is held while the compiler runs, so that Close can wait for its end.
	compiling sync.Mutex
}

// New makes a supervisor. Its worker starts with the first call.
func New(spec Spec) *Supervisor {
	s := &Supervisor{spec: spec, turn: make(chan struct{}, 1)}
	s.life, s.stop = context.WithCancel(context.Background())
	s.idle = time.AfterFunc(idleAfter, func() {
		select {
		case s.turn <- struct{}{}:
			s.discard()
			<-s.turn
		default:
		}
	})
	return s
}

// Call runs one call and returns the module's encoded response. The deadline
// starts after the wait for earlier calls, and after a first compilation.
func (s *Supervisor) Call(ctx context.Context, exchange Exchange) ([]byte, error) {
	defer s.waiting.Add(-1)
	if s.waiting.Add(1) > MaxQueue {
		return nil, ErrBusy
	}
	response, err := s.attempt(ctx, exchange)
	if errors.Is(err, errNotStarted) {
		response, err = s.attempt(ctx, exchange)
	}
	return response, err
}

// errNotStarted marks a failure before the module did anything, which a second attempt may mend.
var errNotStarted = errors.New("its worker could not be started")

func (s *Supervisor) attempt(ctx context.Context, exchange Exchange) ([]byte, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer exchange.Finish()
	defer s.idle.Reset(idleAfter)
	if s.life.Err() != nil {
		return nil, ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var wasm []byte
	var dir string
	var err error
	if s.worker == nil {
		if wasm, dir, err = s.compiled(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, s.spec.Timeout)
	defer cancel()
	if s.worker == nil {
		if s.worker, err = s.start(ctx, wasm, dir); err != nil {
			return nil, err
		}
	}
	response, err := s.worker.call(ctx, exchange, s.spec.Functions, s.spec.Log)
	if err != nil || s.worker.killed.Load() {
		s.discard()
	}
	return response, err
}

func (s *Supervisor) discard() {
	if s.worker != nil {
		s.worker.end()
		s.worker = nil
	}
}

// Close waits for the call in progress, and ends the worker and any compilation.
func (s *Supervisor) Close() {
	s.stop()
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.idle.Stop()
	s.discard()
	s.compiling.Lock()
	defer s.compiling.Unlock()
}
