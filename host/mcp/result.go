package mcp

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rockpool/host/dispatch"
)

// Result is a call's answer as MCP sends it. The SDK's CallToolResult nests
// custom marshalers, and encoding/json scans all the text again for each.
type Result struct {
	// Ticket stands for the data until the transport writes it. It comes first, and is never sent.
	Ticket uint64 `json:"ticket,omitempty"`
	sdk.ResultBase
	Content           []textBlock     `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
	ResultType        string          `json:"resultType,omitempty"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// NewResult converts a host's result.
func NewResult(result dispatch.Result) *Result {
	converted := &Result{StructuredContent: result.Data, IsError: result.Failed}
	for _, text := range result.Text {
		converted.Content = append(converted.Content, textBlock{"text", text})
	}
	return converted
}
