package process

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"time"

	"rockpool/host/module/manifest"
	"rockpool/wit"
)

const maxArguments = 1 << 20

// Ask calls one of the granted tools of the program's MCP server. The server
// starts on first use, takes one call at a time, and ends when idle or when a call to it is given up.
func (g *Grant) Ask(ctx context.Context, request wit.AskRequest) (wit.Answer, error) {
	arguments, err := g.checkArguments(request)
	if err != nil {
		return wit.Answer{}, err
	}
	dir, err := g.workDir(request.Job.Dir)
	if err != nil {
		return wit.Answer{}, err
	}
	ctx, cancel := withTimeout(ctx, request.Job)
	defer cancel()
	select {
	case g.serverLock <- struct{}{}:
		defer g.unlockServer()
	case <-ctx.Done():
		return wit.Answer{}, g.stopped(ctx)
	}
	if err := g.warmUp(dir, request.Epoch); err != nil {
		return wit.Answer{}, err
	}
	running := g.server
	answer, err := running.callTool(ctx, request.Tool, arguments)
	if err == nil {
		g.endWhenIdle()
		return answer, nil
	}
	g.endServer()
	switch {
	case ctx.Err() != nil:
		err = g.stopped(ctx)
	case errors.Is(err, bufio.ErrTooLong):
		err = g.tooLarge()
	default:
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

// warmUp leaves a server running that is up to date and works in dir.
func (g *Grant) warmUp(dir, epoch string) error {
	stamp := g.stamp(dir)
	if s := g.server; s != nil && (s.hasExited() || s.stamp != stamp || epoch != "" && s.epoch != "" && s.epoch != epoch) {
		g.endServer()
	}
	if g.server == nil {
		running, err := g.start(dir, g.rules.Server.Args)
		if err != nil {
			return err
		}
		g.server = newServer(running, g.maxOutput())
		g.server.stamp = stamp
	}
	if epoch != "" {
		g.server.epoch = epoch
	}
	return nil
}

func (g *Grant) endWhenIdle() {
	if g.idle != nil {
		g.idle.Stop()
	}
	var timer *time.Timer
	timer = time.AfterFunc(g.idleAfter, func() {
		g.serverLock <- struct{}{}
		defer g.unlockServer()
		if g.idle == timer { // else a call came in while this waited for the lock
			g.endServer()
		}
	})
	g.idle = timer
}

func (g *Grant) unlockServer() { <-g.serverLock }

func (g *Grant) endServer() {
	if g.server != nil {
		g.server.end()
		g.server = nil
	}
}

// Close ends the warm server, if there is one.
func (g *Grant) Close() error {
	g.serverLock <- struct{}{}
	defer g.unlockServer()
	g.endServer()
	return nil
}
