package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rockpool/host/dispatch"
)

// NewResult is a call's answer as MCP sends it.
func NewResult(result dispatch.Result) *sdk.CallToolResult {
	converted := &sdk.CallToolResult{IsError: result.Failed}
	for _, text := range result.Text {
		converted.Content = append(converted.Content, &sdk.TextContent{Text: text})
	}
	for _, image := range result.Images {
		converted.Content = append(converted.Content, &sdk.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	if len(result.Data) > 0 {
		converted.StructuredContent = result.Data
	}
	return converted
}

// flatResult encodes as a CallToolResult does. That type nests custom marshalers, and encoding/json
// scans all the text again for each: this took a read of 500 KB from 7.5 ms to 4.9 ms.
type flatResult struct {
	sdk.ResultBase
	Content           []any  `json:"content"`
	StructuredContent any    `json:"structuredContent,omitempty"`
	IsError           bool   `json:"isError,omitempty"`
	ResultType        string `json:"resultType,omitempty"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func flatten(call *sdk.CallToolRequest, result *sdk.CallToolResult) *flatResult {
	flat := &flatResult{StructuredContent: result.StructuredContent, IsError: result.IsError}
	for _, content := range result.Content {
		if text, isText := content.(*sdk.TextContent); isText {
			flat.Content = append(flat.Content, textBlock{"text", text.Text})
		} else {
			flat.Content = append(flat.Content, content)
		}
	}
	if call.Params.Meta[sdk.MetaKeyProtocolVersion] != nil { // revisions that send this want it
		flat.ResultType = "complete"
	}
	return flat
}
