package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rockpool/host/dispatch/audit"
	"rockpool/host/dispatch/slash"
	"rockpool/host/grant/files"
	"rockpool/host/internal/config"
	"rockpool/host/module/manifest"
	"rockpool/host/sandbox/supervisor"
	"rockpool/wit"
)

// MaxRequest is the limit on a call's arguments or a command's text.
const MaxRequest = 32 << 20

// ErrTooLarge is the answer to a request over MaxRequest.
var ErrTooLarge = fmt.Errorf("the request is over the limit of %d MiB; send it in parts", MaxRequest>>20)

// call is one call in progress.
type call struct {
	module  *module
	request wit.Request
	record  audit.Record
	session files.Session
	// typed are the typed-folder grants of this call alone.
	typed map[string]*files.Grant
	// changed says that the module has changed one of the user's files, and ran that it has used a program.
	changed, ran bool
}

// CallTool runs a tool with a JSON object of arguments.
func (h *Host) CallTool(ctx context.Context, caller Caller, name string, arguments []byte) Result {
	return h.run(ctx, caller, name, len(arguments), func(c *call, entry *entryPoint) (err error) {
		switch tool := entry.tool; {
		case tool == nil:
			return h.unknown(name)
		case !manifest.Holds(tool.When, c.module.Settings):
			return fmt.Errorf("%s is switched off%s", name, c.module.seeSetting(tool.When.Setting))
		case tool.Agents != nil && caller.Agent == "":
			return fmt.Errorf("%s is not available without an agent; name one with --agent", name)
		case !c.module.Shows(*tool, caller.Agent):
			return fmt.Errorf("%s is not available to the agent %.80q%s", name, caller.Agent, c.module.seeSetting(tool.Agents.Setting))
		}
		schema, err := entry.schema()
		if err != nil {
			return err
		}
		if c.request.Arguments, err = checkArguments(schema, arguments); err != nil {
			return fmt.Errorf("invalid arguments for %s: %w", name, err)
		}
		return nil
	})
}

// RunCommand runs a slash command, given its name and all that was typed after it.
func (h *Host) RunCommand(ctx context.Context, caller Caller, name, text string) Result {
	name = "/" + manifest.FoldName(strings.TrimPrefix(name, "/"))
	return h.run(ctx, caller, name, len(text), func(c *call, entry *entryPoint) error {
		command := entry.command
		authorized := caller.Sender != nil && caller.Sender.Authorized
		if !authorized && !c.module.Opens(*command) {
			return fmt.Errorf("%s needs an authorised sender", name)
		}
		input, err := slash.Parse(command.Flags, strings.ToValidUTF8(text, "\ufffd"))
		if err != nil {
			return fmt.Errorf("%w. Usage: /%s %s", err, command.Name, command.Usage)
		}
		c.request.Name, c.request.Arguments = "/"+command.Name, commandArguments(command, input)
		if authorized && input.Text != "" {
			return c.grantTypedFolder(command.Name, slash.Path(input.Text))
		}
		return nil
	})
}

// grantTypedFolder takes the folder from the typed text itself, so the module has no say in it.
func (c *call) grantTypedFolder(command, typed string) error {
	m := c.module
	c.typed = map[string]*files.Grant{}
	for name, grant := range m.Manifest.Grants {
		if typed != "" && slices.Contains(grant.Commands, command) && manifest.Holds(grant.When, m.Settings) {
			c.typed[name] = files.New(grant, m.Settings, m.config.Expand(typed), m.ownFiles)
		}
	}
	if len(c.typed) == 0 {
		return nil
	}
	return config.CheckPath(typed)
}

// run admits a call, runs it and records it.
func (h *Host) run(ctx context.Context, caller Caller, name string, size int, admit func(*call, *entryPoint) error) Result {
	c := &call{request: wit.Request{Name: name, Agent: caller.Agent, Sender: caller.Sender}}
	c.record = audit.Record{Time: time.Now().UTC(), Via: caller.Via, Agent: audit.Clip(caller.Agent), Tool: audit.Clip(name)}
	if caller.Sender != nil {
		c.record.Sender = audit.Clip(strings.Trim(caller.Sender.Channel+":"+caller.Sender.From, ":"))
	}
	var entry *entryPoint
	var err error
	if c.module, entry = h.find(name); entry == nil {
		err = h.unknown(name)
	} else if size > MaxRequest {
		err = ErrTooLarge
	} else {
		err = admit(c, entry)
	}
	var result Result
	if err != nil {
		result, c.record.Outcome = failure(err.Error()), audit.Refused
	} else {
		result, c.record.Outcome = c.run(ctx)
	}
	if c.module != nil {
		c.record.Module, c.record.Digest = c.module.Name(), c.module.Digest()
	}
	c.record.Ms = float64(time.Since(c.record.Time).Microseconds()) / 1000
	h.record(&c.record)
	return result
}

func (c *call) run(ctx context.Context) (Result, audit.Outcome) {
	var response wit.Response
	encoded, err := c.module.supervisor.Call(ctx, c)
	if err == nil {
		err = wit.Decode(encoded, &response)
	}
	switch {
	case err != nil:
		return c.explain(ctx, err)
	case len(response.Data) > 0 && !IsObject(response.Data):
		return c.explain(ctx, fmt.Errorf("its result's data is not %w", errNotObject))
	case !slices.ContainsFunc(response.Text, func(text string) bool { return text != "" }):
		return c.explain(ctx, errors.New("its result has no text"))
	}
	result := Result{Text: response.Text, Data: response.Data, Failed: response.Failed}
	switch denied := slices.ContainsFunc(c.record.Access, func(a audit.Access) bool { return a.Fault == string(wit.Denied) }); {
	case !result.Failed:
		return result, audit.OK
	case denied:
		return result, audit.Refused
	default:
		return result, audit.Failed
	}
}

// explain words a call that got no answer. The host made every write itself, so it knows whether there was one.
func (c *call) explain(ctx context.Context, err error) (Result, audit.Outcome) {
	name, m := c.request.Name, c.module
	effect := "No file was changed."
	if c.changed {
		effect = "It had already changed a file, so check the result before you repeat it."
	} else if c.ran {
		effect = "It had already used its program, and changed no file itself."
	}
	switch {
	case ctx.Err() != nil:
		return failure(fmt.Sprintf("%s was cancelled. %s", name, effect)), audit.Cancelled
	case errors.Is(err, context.DeadlineExceeded):
		limit := m.Manifest.Limits.Timeout(m.Settings)
		return failure(fmt.Sprintf("%s was stopped at its time limit of %s. %s", name, limit, effect)), audit.TimedOut
	case errors.Is(err, supervisor.ErrBusy) || errors.Is(err, supervisor.ErrClosed):
		return failure(fmt.Sprintf("The %s module did not take the call: %s.", m.Name(), err)), audit.Refused
	case errors.Is(err, wit.ErrMalformed):
		err = errors.New("it sent the host a malformed message")
	}
	return failure(fmt.Sprintf("The %s module failed: %s. %s", m.Name(), err, effect)), audit.Crashed
}

func failure(text string) Result { return Result{Text: []string{text}, Failed: true} }

// Request implements supervisor.Exchange.
func (c *call) Request(timeLeft time.Duration) []byte {
	c.request.TimeLeftMs = timeLeft.Milliseconds()
	return wit.Encode(nil, &c.request)
}

// Serve implements supervisor.Exchange.
func (c *call) Serve(ctx context.Context, function string, request, buf []byte) ([]byte, error) {
	return Functions[function].serve(ctx, c, request, buf)
}

// Finish implements supervisor.Exchange.
func (c *call) Finish() { c.session.Close() }
