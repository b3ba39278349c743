// Package dispatch is the one path that every call takes, whatever interface it
// came through: who may make it, whether its arguments fit, running it in the
// module's worker under its grants, and the audit record.
package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"rockpool/host/dispatch/audit"
	"rockpool/host/grant"
	"rockpool/host/grant/kind"
	"rockpool/host/module/catalog"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// Caller is who makes a call. It comes from the interface, never from an argument.
type Caller struct {
	// Via names the interface, for the audit log.
	Via   string
	Agent string
	// Sender is set for slash commands.
	Sender *wit.Sender
	// Queued, if set, is called as soon as the call has its place in its module's queue, or has none to take.
	// An interface keeps its calls in order by starting the next only then.
	Queued func()
}

// Result is a call's answer. A failure is a Result too.
type Result struct {
	Text []string
	// Data is a JSON object, or empty.
	Data   json.RawMessage
	Failed bool
}

// Host runs the modules of a catalog. It is safe for concurrent use.
type Host struct {
	moduleLog io.Writer
	functions map[string]kind.Function
	audit     *audit.Log
	auditDown atomic.Bool
	retiring  sync.WaitGroup

	mu      sync.RWMutex
	modules map[string]*module
	broken  map[string]error
}

// New starts no worker yet. What modules print goes to moduleLog.
func New(c *catalog.Catalog, moduleLog io.Writer) *Host {
	_ = os.MkdirAll(c.Config.StateDir, 0o700) // a failure is reported by the first call that needs it
	h := &Host{moduleLog: moduleLog, functions: grant.Functions(), audit: audit.New(c.Config.AuditLog())}
	h.Use(c)
	return h
}

// Use switches to a newer catalog. Modules that it leaves as they were keep their workers.
func (h *Host) Use(c *catalog.Catalog) {
	h.mu.Lock()
	defer h.mu.Unlock()
	old := h.modules
	h.modules, h.broken = map[string]*module{}, c.Broken
	for _, m := range c.Modules {
		if kept := old[m.Name()]; kept != nil && kept.sameAs(m) {
			h.modules[m.Name()] = kept
			delete(old, m.Name())
		} else if m.Enabled {
			h.modules[m.Name()] = newModule(c, m, h.moduleLog)
		}
	}
	for _, m := range old {
		h.retiring.Go(m.close)
	}
}

// Close waits for calls in progress and ends every worker.
func (h *Host) Close() {
	h.Use(&catalog.Catalog{})
	h.retiring.Wait()
	h.audit.Close()
}

func (h *Host) running() []*module {
	h.mu.RLock()
	defer h.mu.RUnlock()
	modules := make([]*module, 0, len(h.modules))
	for _, name := range slices.Sorted(maps.Keys(h.modules)) {
		modules = append(modules, h.modules[name])
	}
	return modules
}

// Modules are the enabled modules, by name.
func (h *Host) Modules() []*catalog.Module {
	var modules []*catalog.Module
	for _, m := range h.running() {
		modules = append(modules, m.Module)
	}
	return modules
}

// Tools are those that an agent may call.
func (h *Host) Tools(agent string) []manifest.Tool {
	tools := []manifest.Tool{}
	for _, m := range h.Modules() {
		tools = append(tools, slices.DeleteFunc(m.Tools(), func(tool manifest.Tool) bool { return !m.Shows(tool, agent) })...)
	}
	return tools
}

// Warm compiles the modules that are not yet in the cache, one at a time.
func (h *Host) Warm(ctx context.Context) error {
	var problems []error
	for _, m := range h.running() {
		if err := m.supervisor.Warm(ctx); err != nil {
			problems = append(problems, fmt.Errorf("module %s: %w", m.Name(), err))
		}
	}
	return errors.Join(problems...)
}

// Has reports whether some module has a tool, or a "/command", of this name.
func (h *Host) Has(name string) bool {
	_, entry := h.find(name)
	return entry != nil
}

func (h *Host) find(name string) (*module, *entryPoint) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, m := range h.modules {
		if entry := m.entries[name]; entry != nil {
			return m, entry
		}
	}
	return nil, nil
}

func (h *Host) unknown(name string) error {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if len(h.broken) > 0 {
		return fmt.Errorf("there is no %.80q; it may belong to a module that failed to load %q, and `rockpool doctor` says why",
			name, slices.Sorted(maps.Keys(h.broken)))
	}
	return fmt.Errorf("there is no %.80q, or its module is not enabled; `rockpool tools` lists what there is", name)
}

// record never fails a call: by now its work is done.
func (h *Host) record(record *audit.Record) {
	err := h.audit.Write(record)
	if wasDown := h.auditDown.Swap(err != nil); err != nil && !wasDown {
		fmt.Fprintln(os.Stderr, "rockpool: the audit log cannot be written:", err)
	}
}
