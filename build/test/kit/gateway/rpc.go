package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Sender is who the gateway takes to have sent a slash command, as commands.allowFrom names it.
const Sender = "cli"

// RPC calls a method of the gateway's WebSocket protocol, which `openclaw gateway call` would
// take seconds to do.
func (g *Gateway) RPC(method string, params Object, reply any) error {
	return g.connected(func(c client) error { return c.call(method, params, reply) })
}

// Slash sends a chat message, such as "/list-docs 5", to an agent and returns the answer.
func (g *Gateway) Slash(agent, message string) (string, error) {
	run := rand.Text()
	var event struct {
		RunID, State, ErrorMessage string
		Message                    struct{ Content Text }
	}
	err := g.connected(func(c client) error {
		params := Object{"sessionKey": "agent:" + agent + ":chat", "message": message, "idempotencyKey": run}
		if err := c.call("chat.send", params, new(any)); err != nil {
			return err
		}
		for event.RunID != run || event.State != "final" {
			next, err := c.await(func(f frame) bool { return f.Event == "chat" })
			if err != nil {
				return err
			}
			if err := json.Unmarshal(next.Payload, &event); err != nil {
				return err
			}
			if event.RunID == run && event.State == "error" {
				return fmt.Errorf("chat.send: %s", event.ErrorMessage)
			}
		}
		return nil
	})
	return string(event.Message.Content), err
}

type frame struct {
	ID, Event      string
	OK             bool
	Payload, Error json.RawMessage
}

type client struct {
	write func(any) error
	read  func(any) error
}

func (g *Gateway) connected(use func(client) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, "ws://"+g.address(), nil) //nolint:bodyclose // the socket owns the body
	if err != nil {
		return err
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(-1)
	c := client{
		write: func(v any) error { return wsjson.Write(ctx, socket, v) },
		read:  func(v any) error { return wsjson.Read(ctx, socket, v) },
	}
	if _, err := c.await(func(f frame) bool { return f.Event == "connect.challenge" }); err != nil {
		return err
	}
	err = c.call("connect", Object{
		"minProtocol": 4, "maxProtocol": 4, "role": "operator", "scopes": []string{"operator.admin"}, "caps": []string{"approvals"},
		"client": Object{"id": Sender, "mode": "cli", "version": "1", "platform": "go"},
		"auth":   Object{"token": g.token},
	}, new(any))
	if err != nil {
		return err
	}
	return use(c)
}

func (c client) call(method string, params Object, reply any) error {
	id := rand.Text()
	if err := c.write(Object{"type": "req", "id": id, "method": method, "params": params}); err != nil {
		return err
	}
	response, err := c.await(func(f frame) bool { return f.ID == id })
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	if !response.OK {
		return fmt.Errorf("%s: %s", method, response.Error)
	}
	return json.Unmarshal(response.Payload, reply)
}

func (c client) await(wanted func(frame) bool) (frame, error) {
	for {
		var next frame
		if err := c.read(&next); err != nil || wanted(next) {
			return next, err
		}
	}
}
