// Package mcp offers a host's tools to an MCP client on stdio.
package mcp

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rockpool/host/dispatch"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// The _meta keys by which a gateway says who is calling.
const (
	MetaAgent  = "rockpool/agent"
	MetaSender = "rockpool/sender"
)

// Options configure a Server.
type Options struct {
	Version string
	Agent   string
	// Gateway trusts the client to name each call's agent and sender, and takes
	// a tool name with a leading slash as a command.
	Gateway bool
	// Structured adds a result's data to its text. Many clients then show a model the data alone.
	Structured bool
}

// Server is one client's view of a host.
type Server struct {
	host    *dispatch.Host
	options Options
	mcp     *sdk.Server
	listed  map[string]manifest.Tool
	parcels parcels
}

// New lists tools from their manifests, so the handshake compiles nothing.
func New(host *dispatch.Host, options Options) *Server {
	s := &Server{host: host, options: options}
	s.mcp = sdk.NewServer(&sdk.Implementation{Name: "rockpool", Version: options.Version},
		&sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{ListChanged: true}}})
	// Calls to tools that are not listed come here too, to be refused with a reason and a record.
	s.mcp.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if call, ok := request.(*sdk.CallToolRequest); ok {
				return s.answer(ctx, paramsOf(call)), nil
			}
			return next(ctx, method, request)
		}
	})
	s.Refresh()
	return s
}

// Refresh brings the tool list in step with the host, and tells the client if
// that changed it. Call it from one goroutine at a time.
func (s *Server) Refresh() {
	tools := map[string]manifest.Tool{}
	for _, tool := range s.host.Tools(s.options.Agent) {
		tools[tool.Name] = tool
		if !reflect.DeepEqual(s.listed[tool.Name], tool) {
			s.mcp.AddTool(Describe(tool), nil) // the middleware answers
		}
		delete(s.listed, tool.Name)
	}
	s.mcp.RemoveTools(slices.Collect(maps.Keys(s.listed))...)
	s.listed = tools
}

// Run serves until the input ends or ctx does.
func (s *Server) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	// A script that pipes in requests wants its answers. A gateway that closes the pipe has gone.
	grace := 10 * time.Second
	if s.options.Gateway {
		grace = 0
	}
	session, err := s.mcp.Connect(context.WithoutCancel(ctx), newStdio(ctx, in, out, grace, &s.parcels), nil)
	if err != nil {
		return err
	}
	return session.Wait()
}

func (s *Server) answer(ctx context.Context, params *sdk.CallToolParamsRaw) *Result {
	result := NewResult(s.call(ctx, params))
	if !s.options.Structured && !s.options.Gateway {
		result.StructuredContent = nil
	}
	s.parcels.leave(result)
	if params.Meta[sdk.MetaKeyProtocolVersion] != nil { // revisions that send this want it
		result.ResultType = "complete"
	}
	return result
}

func (s *Server) call(ctx context.Context, params *sdk.CallToolParamsRaw) dispatch.Result {
	caller := dispatch.Caller{Via: "mcp", Agent: s.options.Agent}
	if s.options.Gateway {
		caller.Via = "openclaw"
		caller.Agent, _ = params.Meta[MetaAgent].(string)
	}
	if !s.options.Gateway || !strings.HasPrefix(params.Name, "/") {
		return s.host.CallTool(ctx, caller, params.Name, params.Arguments)
	}
	var arguments struct{ Text string }
	caller.Sender = new(wit.Sender)
	sender, _ := json.Marshal(params.Meta[MetaSender])
	if json.Unmarshal(sender, caller.Sender) != nil || len(params.Arguments) > 0 && json.Unmarshal(params.Arguments, &arguments) != nil {
		return dispatch.Result{Text: []string{"the command's text or sender is malformed"}, Failed: true}
	}
	return s.host.RunCommand(ctx, caller, params.Name, arguments.Text)
}

// Describe is a tool as MCP lists it.
func Describe(tool manifest.Tool) *sdk.Tool {
	return &sdk.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive, OpenWorldHint: new(false)},
	}
}
