package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"rockpool/host/dispatch"
)

// maxLine leaves room for the envelope around the largest request.
const maxLine = dispatch.MaxRequest + 64<<10

// stdio is MCP's line transport. The SDK's own ends the session at one bad or
// oversized line, and drops the answers still due when the input ends.
type stdio struct {
	ctx      context.Context
	parcels  *parcels
	messages chan jsonrpc.Message
	closed   chan struct{}
	close    sync.Once

	mu  sync.Mutex
	out *bufio.Writer
	// due counts the requests that have no answer yet; answered tells of each change.
	due      int
	answered chan struct{}
}

func newStdio(ctx context.Context, in io.Reader, out io.Writer, grace time.Duration, parcels *parcels) *stdio {
	s := &stdio{
		ctx: ctx, parcels: parcels, out: bufio.NewWriterSize(out, 64<<10),
		messages: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1),
	}
	go func() {
		s.readAll(bufio.NewReaderSize(in, 64<<10))
		s.drain(grace)
		_ = s.Close()
	}()
	return s
}

func (s *stdio) Connect(context.Context) (sdk.Connection, error) { return s, nil }
func (s *stdio) SessionID() string                               { return "" }

func (s *stdio) Close() error {
	s.close.Do(func() { close(s.closed) })
	return nil
}

func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-s.closed:
	case <-s.ctx.Done():
	}
	return nil, io.EOF
}

func (s *stdio) readAll(in *bufio.Reader) {
	for {
		line, tail, err := readLine(in)
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			s.accept(line, tail)
		}
		if err != nil {
			return
		}
	}
}

// readLine returns a line. Of one over maxLine it returns the start, and the end as tail.
func readLine(in *bufio.Reader) (line, tail []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if tail == nil && len(line)+len(part) <= maxLine {
			line = append(line, part...)
		} else {
			tail = append(tail[max(0, len(tail)-256):], part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tail, err
		}
	}
}

func (s *stdio) accept(line, tail []byte) {
	if tail != nil {
		// Clients put the id before the arguments or after them.
		id := gjson.GetBytes(line[:min(len(line), 4096)], "id")
		if at := bytes.LastIndex(tail, []byte(`"id"`)); !id.Exists() && at >= 0 {
			id = gjson.Get("{"+string(tail[at:]), "id")
		}
		s.refuse(id, jsonrpc.CodeInvalidRequest, dispatch.ErrTooLarge.Error())
		return
	}
	message, err := decode(line)
	if err != nil {
		s.refuse(gjson.GetBytes(line, "id"), jsonrpc.CodeParseError, "each line must be one JSON-RPC message, nested no deeper than 1,000 levels")
		return
	}
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		s.mu.Lock()
		s.due++
		s.mu.Unlock()
	}
	select {
	case s.messages <- message:
	case <-s.closed:
	}
}

func (s *stdio) refuse(id gjson.Result, code int64, why string) {
	var known any
	if id.Type == gjson.Number || id.Type == gjson.String {
		known = id.Value()
	}
	line, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": known, "error": &jsonrpc.Error{Code: code, Message: why}})
	_ = s.writeLine(0, line)
}

func (s *stdio) drain(grace time.Duration) {
	for limit := time.After(grace); ; {
		s.mu.Lock()
		due := s.due
		s.mu.Unlock()
		if due <= 0 {
			return
		}
		select {
		case <-s.answered:
		case <-limit:
			return
		}
	}
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	if isResponse && response.Error == nil {
		// The result is compact JSON already, and EncodeMessage would scan it all again.
		id, err := json.Marshal(response.ID.Raw())
		parts := append([][]byte{[]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"result":`)}, s.parcels.collect(response.Result)...)
		return errors.Join(err, s.writeLine(1, append(parts, []byte("}"))...))
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if isResponse {
		return s.writeLine(1, line)
	}
	return s.writeLine(0, line)
}

func (s *stdio) writeLine(answers int, parts ...[]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, part := range append(parts, []byte("\n")) {
		_, _ = s.out.Write(part) // Flush reports it
	}
	err := s.out.Flush()
	s.due -= answers
	select {
	case s.answered <- struct{}{}:
	default:
	}
	return err
}
