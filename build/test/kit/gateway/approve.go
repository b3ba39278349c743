package gateway

import "encoding/json"

// Approve is an operator who is connected while `during` runs, and who answers the first plugin
// approval with this decision. It returns the title of what was asked.
func (g *Gateway) Approve(decision string, during func()) (title string, err error) {
	done := make(chan struct{})
	err = g.connected(func(c client) error {
		go func() {
			defer close(done)
			during()
		}()
		defer func() { <-done }()
		event, err := c.await(func(f frame) bool { return f.Event == "plugin.approval.requested" })
		if err != nil {
			return err
		}
		var asked struct {
			ID      string
			Request struct{ Title string }
		}
		if err := json.Unmarshal(event.Payload, &asked); err != nil {
			return err
		}
		title = asked.Request.Title
		return c.call("plugin.approval.resolve", Object{"id": asked.ID, "decision": decision}, new(any))
	})
	return title, err
}
