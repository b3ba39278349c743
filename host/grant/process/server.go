package process

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"rockpool/wit"
)

const protocolVersion = "2025-06-18"

// server is a program that speaks MCP on stdio, one request at a time. The MCP
// library's client is not used because it caps no message and gives up at the
// first line that is not JSON, and programs do print build warnings there.
type server struct {
	*group
	lines  *bufio.Scanner
	lastID int64
	// stamp and epoch describe what it read when it started.
	stamp, epoch string
}

func newServer(running *group, maxLine int) *server {
	lines := bufio.NewScanner(running.stdout)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	return &server{group: running, lines: lines}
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

// callTool returns an error only if the server is of no further use.
func (s *server) callTool(ctx context.Context, tool string, arguments object) (wit.Answer, error) {
	defer context.AfterFunc(ctx, s.kill)()
	if s.lastID == 0 {
		hello := object{"protocolVersion": protocolVersion, "capabilities": object{}, "clientInfo": object{"name": "rockpool", "version": wit.Contract}}
		if _, err := s.request("initialize", hello); err != nil {
			return wit.Answer{}, err
		}
		if err := s.send(object{"method": "notifications/initialized"}); err != nil {
			return wit.Answer{}, err
		}
	}
	reply, err := s.request("tools/call", object{"name": tool, "arguments": arguments})
	return toAnswer(reply), errors.Join(err, ctx.Err())
}

func (s *server) send(message object) error {
	message["jsonrpc"] = "2.0"
	return json.NewEncoder(s.stdin).Encode(message)
}

func (s *server) request(method string, params object) (gjson.Result, error) {
	s.lastID++
	if err := s.send(object{"id": s.lastID, "method": method, "params": params}); err != nil {
		return gjson.Result{}, err
	}
	for s.lines.Scan() {
		if reply, ok := parseReply(s.lines.Text(), s.lastID); ok {
			return reply, nil
		}
	}
	return gjson.Result{}, errors.Join(s.lines.Err(), io.ErrUnexpectedEOF)
}

// parseReply picks the reply with this id from among notifications and stray
// output, which need not even end its line.
func parseReply(line string, id int64) (reply gjson.Result, ok bool) {
	message := line[max(0, strings.Index(line, `{"`)):]
	if !json.Valid([]byte(message)) { // unlike gjson's check, this one limits the depth
		return reply, false
	}
	reply = gjson.Parse(message)
	return reply, reply.Get("id").Int() == id && !reply.Get("method").Exists()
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
