package gateway

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// ModelReply is what the model says when it has no call to make.
const ModelReply = "The scripted model has nothing to add."

// model serves OpenAI's chat completions. A user message that holds a script's id plays it.
type model struct {
	mu      sync.Mutex
	scripts []*script
}

type script struct {
	id    string
	calls []Call
	seen  Turn
}

type chatRequest struct {
	images   []string
	Messages []chatMessage
	Tools    []struct{ Function chatFunction }
}

type chatFunction struct {
	Name       string
	Parameters json.RawMessage
}

type chatMessage struct {
	Role    string
	Content Text
}

// add returns a function that reports what the model has seen of the script's turn.
func (m *model) add(id string, calls []Call) func() Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	added := &script{id: id, calls: calls}
	m.scripts = append(m.scripts, added)
	return func() Turn {
		m.mu.Lock()
		defer m.mu.Unlock()
		return added.seen
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request chatRequest
	body, err := io.ReadAll(r.Body)
	if err = errors.Join(err, json.Unmarshal(body, &request)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	for _, address := range gjson.GetBytes(body, "messages.#.content.#.image_url.url|@flatten").Array() {
		request.images = append(request.images, address.Str)
	}
	delta, reason := Object{"role": "assistant", "content": ModelReply}, "stop"
	if call := m.nextCall(request); call != nil {
		delta, reason = Object{"role": "assistant", "tool_calls": []Object{call}}, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	chunk := Object{"object": "chat.completion.chunk", "choices": []Object{{"index": 0, "delta": delta, "finish_reason": reason}}}
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", mustJSON(chunk))
}

func (m *model) nextCall(request chatRequest) Object {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.scripts {
		if slices.ContainsFunc(request.Messages, s.startsWith) {
			s.seen = request.turn()
			return s.nextCall()
		}
	}
	return nil
}

func (s *script) startsWith(message chatMessage) bool {
	return message.Role == "user" && strings.Contains(string(message.Content), s.id)
}

func (s *script) nextCall() Object {
	step := len(s.seen.Outcomes)
	if step >= len(s.calls) {
		return nil
	}
	call := s.calls[step]
	if !slices.Contains(s.seen.Tools, call.Tool) && slices.Contains(s.seen.Tools, "tool_call") {
		call = Call{"tool_call", Object{"id": call.Tool, "args": call.Args}}
	}
	return Object{
		"index": 0, "id": callID(step), "type": "function",
		"function": Object{"name": call.Tool, "arguments": mustJSON(call.Args)},
	}
}

func (r chatRequest) turn() (turn Turn) {
	turn.Schemas, turn.Images = map[string]json.RawMessage{}, r.images
	for _, tool := range r.Tools {
		turn.Schemas[tool.Function.Name] = tool.Function.Parameters
		turn.Tools = append(turn.Tools, tool.Function.Name)
	}
	for _, message := range r.Messages {
		switch message.Role {
		case "system", "developer":
			turn.Prompt += string(message.Content)
		case "tool":
			turn.Outcomes = append(turn.Outcomes, Outcome{Shown: string(message.Content)})
		}
	}
	return turn
}

func callID(step int) string { return fmt.Sprintf("call%d", step) }

func mustJSON(value Object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only a test that scripts something other than JSON gets here
	}
	return string(data)
}
