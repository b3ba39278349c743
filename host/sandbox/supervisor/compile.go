package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"rockpool/host/module/wasmfile"
	"rockpool/host/sandbox/worker"
)

const (
	compileTimeout = 3 * time.Minute
	keptBuilds     = 3
)

// compilation outlives the call that began it. Otherwise a short deadline or an
// impatient caller would kill every attempt.
type compilation struct {
	done chan struct{}
	err  error
}

// Warm returns once the module's native code is in the cache.
func (s *Supervisor) Warm(ctx context.Context) error {
	job, err := s.compilation()
	if err != nil {
		return err
	}
	select {
	case <-job.done:
		return job.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Supervisor) compilation() (*compilation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, ErrClosed
	}
	if s.compiling == nil {
		job := &compilation{done: make(chan struct{})}
		s.compiling = job
		go func() {
			defer close(job.done)
			defer s.releaseMemorySoon()
			if job.err = s.compile(); job.err != nil {
				s.forgetCompilation()
			}
		}()
	}
	return s.compiling, nil
}

func (s *Supervisor) forgetCompilation() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.compiling = nil
}

// compile runs the compiler in a process of its own, the only one that may
// write native code, and only this module's. No guest code runs there.
func (s *Supervisor) compile() error {
	wasm, digest, err := s.code()
	if err != nil {
		return err
	}
	dir := filepath.Join(s.spec.CompiledDir, digest)
	if err := makePrivate(s.spec.CompiledDir); err != nil || exists(dir) {
		return stateError(err)
	}
	if err := wasmfile.CheckLinkage(wasm); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.life, compileTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(s.spec.CompiledDir, ".lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil || exists(dir) {
		return stateError(err)
	}
	draft := filepath.Join(s.spec.CompiledDir, ".draft")
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700)); err != nil {
		return stateError(err)
	}
	p, err := spawn(s.spec.Executable)
	if err != nil {
		return err
	}
	err = p.load(ctx, worker.Options{CompiledDir: draft, CompileOnly: true}, wasm)
	p.end()
	if err != nil {
		// Not wrapped: this deadline is not the call's.
		return fmt.Errorf("it cannot be compiled: %s", withoutPaths(err.Error(), draft))
	}
	pruneBuilds(s.spec.CompiledDir)
	return stateError(os.Rename(draft, dir))
}

// start gives the supervisor a loaded worker.
func (s *Supervisor) start(ctx context.Context) error {
	defer s.releaseMemorySoon()
	p, err := spawn(s.spec.Executable)
	if err != nil {
		return err
	}
	wasm, digest, err := s.code()
	if err != nil {
		p.end()
		return err
	}
	dir := filepath.Join(s.spec.CompiledDir, digest)
	err = p.load(ctx, worker.Options{CompiledDir: dir, Settings: string(s.spec.Settings), MemoryBytes: s.spec.MemoryBytes}, wasm)
	if err == nil {
		s.worker = p
		return nil
	}
	p.end()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, reported := errors.AsType[crash](err); reported {
		// The native code is damaged, or was made by another version or for another processor.
		_ = os.RemoveAll(dir)
		s.forgetCompilation()
	}
	return fmt.Errorf("%w: %s", errStale, withoutPaths(err.Error(), dir))
}

// code is a module that has been read and checked.
type code struct {
	wasm   []byte
	digest string
}

// code spares a worker that starts right after the cache check a second reading.
func (s *Supervisor) code() (wasm []byte, digest string, err error) {
	if read := s.read.Load(); read != nil {
		return read.wasm, read.digest, nil
	}
	if wasm, digest, err = s.spec.Code(); err == nil {
		s.read.Store(&code{wasm, digest})
	}
	return wasm, digest, err
}

// releaseMemorySoon gives back the megabytes that reading a module took. An idle host would keep them for minutes.
func (s *Supervisor) releaseMemorySoon() {
	time.AfterFunc(100*time.Millisecond, func() {
		s.read.Store(nil)
		debug.FreeOSMemory()
	})
}

// makePrivate closes the cache to other users, whatever mode it was found with:
// its content runs as native code.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, path := range []string{dir, filepath.Dir(dir)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o700 {
			if err := os.Chmod(path, 0o700); err != nil {
				return err
			}
		}
	}
	return nil
}

func pruneBuilds(dir string) {
	entries, _ := os.ReadDir(dir)
	var builds []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name()[0] != '.' {
			builds = append(builds, info)
		}
	}
	slices.SortFunc(builds, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range builds[min(len(builds), keptBuilds-1):] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func stateError(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("Rockpool's state folder cannot be written (%s); run `rockpool doctor`", err.Error()) //nolint:staticcheck // a name
}
