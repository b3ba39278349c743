package process

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"rockpool/host/grant/kind"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

const maxArguments = 1 << 20

// Ask calls one of the granted tools of the program's MCP server. The server
// starts on first use, may have several calls at once, and ends when idle or after one that was given up.
func (g *Grant) Ask(ctx context.Context, request wit.AskRequest) (wit.Answer, error) {
	arguments, err := g.checkArguments(request)
	if err != nil {
		return wit.Answer{}, err
	}
	dir, err := g.workDir(request.Job.Dir)
	if err != nil {
		return wit.Answer{}, err
	}
	ctx, cancel := kind.WithTimeout(ctx, request.Job.TimeoutMs)
	defer cancel()
	running, err := g.acquire(dir, request.Epoch)
	if err != nil {
		return wit.Answer{}, err
	}
	answer, err := running.callTool(ctx, request.Tool, arguments)
	g.release(running, err != nil)
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		err = g.stopped(ctx)
	case errors.Is(err, bufio.ErrTooLong):
		err = g.tooLarge()
	default:
		<-running.done
		err = wit.Failed.Errorf("%s ended without an answer (exit code %d)", g.name(), running.exitCode)
	}
	return wit.Answer{}, err
}

// checkArguments returns what it validated, for the host to encode again: the
// module's own bytes, with their repeated keys or line breaks, never reach the server.
func (g *Grant) checkArguments(request wit.AskRequest) (map[string]any, error) {
	if g.rules.Server == nil || g.rules.Server.Tools[request.Tool] == nil {
		return nil, wit.Denied.Errorf("the grant does not allow the tool %.80q of %s", request.Tool, g.name())
	}
	if len(request.Arguments) > maxArguments {
		return nil, wit.TooLarge.Errorf("the arguments for %s are over the limit of %d MiB", g.name(), maxArguments>>20)
	}
	var arguments map[string]any
	if json.Unmarshal(request.Arguments, &arguments) != nil || arguments == nil {
		return nil, wit.Invalid.Errorf("the arguments for %s must be one JSON object", g.name())
	}
	if err := g.rules.Server.schemas[request.Tool].Validate(arguments); err != nil {
		return nil, wit.Denied.Errorf("the grant does not allow these arguments for the tool %s of %s: %s", request.Tool, g.name(), manifest.Violation(err))
	}
	return arguments, nil
}

// acquire returns a server that is up to date and works in dir. The caller must release it.
func (g *Grant) acquire(dir, epoch string) (*server, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	stamp := g.stamp(dir)
	if s := g.server; s != nil && (s.hasExited() || s.stamp != stamp || epoch != "" && s.epoch != "" && s.epoch != epoch) {
		g.retire(s)
	}
	if g.server == nil {
		running, err := g.start(dir, g.rules.Server.Args)
		if err != nil {
			return nil, err
		}
		s := newServer(running, g.maxOutput())
		s.stamp, s.idle = stamp, time.AfterFunc(g.idleAfter, func() { g.endIfIdle(s) })
		g.server = s
	}
	g.server.epoch = cmp.Or(epoch, g.server.epoch)
	g.server.calls++
	return g.server, nil
}

func (g *Grant) release(s *server, failed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	s.calls--
	s.idle.Reset(g.idleAfter)
	if failed || s != g.server {
		g.retire(s)
	}
}

// retire gives a server no further call, and ends it once those that it has are over.
func (g *Grant) retire(s *server) {
	if g.server == s {
		g.server = nil
	}
	if s.calls == 0 {
		s.idle.Stop()
		s.end()
	}
}

func (g *Grant) endIfIdle(s *server) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s == g.server && s.calls == 0 {
		g.retire(s)
	}
}

// Close ends the warm server, if there is one.
func (g *Grant) Close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.server != nil {
		g.retire(g.server)
	}
	return nil
}
