package process

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"rockpool/wit"
)

const protocolVersion = "2025-06-18"

// server is a program that speaks MCP on stdio. The MCP library's client is not used because it caps no
// message and gives up at the first line that is not JSON, and programs do print build warnings there.
type server struct {
	*group
	// handshake runs once, and makes later callers wait for it.
	handshake func() error
	sending   sync.Mutex
	lastID    atomic.Int64
	// waiting has a channel for the reply to each request, by id.
	waiting sync.Map
	// silent is closed when no more replies can come, and readErr says why.
	silent  chan struct{}
	readErr error

	// The Grant's mu guards the rest. Stamp and epoch describe what the server read when it started.
	stamp, epoch string
	calls        int
	idle         *time.Timer
}

func newServer(running *group, maxLine int) *server {
	s := &server{group: running, silent: make(chan struct{})}
	s.handshake = sync.OnceValue(func() error {
		hello := object{"protocolVersion": protocolVersion, "capabilities": object{}, "clientInfo": object{"name": "rockpool", "version": wit.Contract}}
		if _, err := s.request("initialize", hello); err != nil {
			return err
		}
		return s.send(object{"method": "notifications/initialized"})
	})
	go s.readReplies(maxLine)
	return s
}

func (s *server) hasExited() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

type object = map[string]any

// callTool returns an error only if the server is of no further use. A call that is given up
// leaves its goroutine waiting until the server ends.
func (s *server) callTool(ctx context.Context, tool string, arguments object) (wit.Answer, error) {
	var reply gjson.Result
	done := make(chan error, 1)
	go func() {
		err := s.handshake()
		if err == nil {
			reply, err = s.request("tools/call", object{"name": tool, "arguments": arguments})
		}
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			s.kill()
		}
		return toAnswer(reply), err
	case <-ctx.Done():
		return wit.Answer{}, ctx.Err()
	}
}

func (s *server) send(message object) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	message["jsonrpc"] = "2.0"
	return json.NewEncoder(s.stdin).Encode(message)
}

func (s *server) request(method string, params object) (gjson.Result, error) {
	id, replies := s.lastID.Add(1), make(chan gjson.Result, 1)
	s.waiting.Store(id, replies)
	if err := s.send(object{"id": id, "method": method, "params": params}); err != nil {
		return gjson.Result{}, err
	}
	select {
	case reply := <-replies:
		return reply, nil
	case <-s.silent:
		if len(replies) > 0 { // it answered, and then exited
			return <-replies, nil
		}
		return gjson.Result{}, s.readErr
	}
}

func (s *server) readReplies(maxLine int) {
	defer close(s.silent)
	lines := bufio.NewScanner(s.stdout)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	for lines.Scan() {
		if reply, ok := parseReply(lines.Text()); ok {
			if replies, asked := s.waiting.LoadAndDelete(reply.Get("id").Int()); asked {
				replies.(chan gjson.Result) <- reply
			}
		}
	}
	s.readErr = cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}

// parseReply picks a reply from among notifications and stray output, which need not even end its line.
func parseReply(line string) (reply gjson.Result, ok bool) {
	message := line[max(0, strings.Index(line, `{"`)):]
	if !json.Valid([]byte(message)) { // unlike gjson's check, this one limits the depth
		return reply, false
	}
	reply = gjson.Parse(message)
	return reply, reply.Get("id").Exists() && !reply.Get("method").Exists()
}

// toAnswer unescapes the texts here, where that is many times faster than in a module.
func toAnswer(reply gjson.Result) wit.Answer {
	result := reply.Get("result")
	if !result.IsObject() {
		return wit.Answer{Failed: true, Content: []wit.Block{{Text: reply.Get("error.message").Str}}}
	}
	answer := wit.Answer{Data: result.Get("structuredContent").Raw, Failed: result.Get("isError").Bool()}
	for _, block := range result.Get("content").Array() {
		if resource := block.Get("resource"); resource.Exists() {
			block = resource
		}
		answer.Content = append(answer.Content, wit.Block{URI: block.Get("uri").Str, Text: block.Get("text").Str})
	}
	return answer
}
