package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"rockpool/wit"
)

// mcpResult is a tool's result as MCP spells it.
type mcpResult struct {
	Content           []mcpBlock
	StructuredContent *json.RawMessage
	IsError           bool
}

type mcpBlock struct {
	Type, Text string
	Data       []byte
	Resource   struct{ Text string }
}

// parseResult takes nothing for an MCP result that has other fields, since an API's reply may have a "content" list too.
func parseResult(output []byte) (result mcpResult, ok bool) {
	if json.Unmarshal(output, &result) != nil || result.Content == nil {
		return result, false
	}
	for name := range gjson.ParseBytes(output).Map() {
		if !slices.Contains([]string{"content", "structuredContent", "isError", "_meta"}, name) {
			return result, false
		}
	}
	return result, !slices.ContainsFunc(result.Content, func(block mcpBlock) bool { return block.Type == "" })
}

// respond makes a response of a plugin's output, which is an MCP result or else text. It hands the host any images.
func (g *extismGuest) respond(output []byte) (wit.Response, error) {
	const noText = "(no text)"
	result, ok := parseResult(output)
	if !ok {
		return wit.Response{Text: []string{cmp.Or(string(output), noText)}}, nil
	}
	response := wit.Response{Failed: result.IsError}
	if result.StructuredContent != nil {
		response.Data = *result.StructuredContent
	}
	for _, block := range result.Content {
		switch text := cmp.Or(block.Text, block.Resource.Text); {
		case text != "":
			response.Text = append(response.Text, text)
		case block.Type == "image":
			err := g.ask(string(wit.ShowImage), &wit.Image{Data: block.Data}, new(wit.None))
			if fault, refused := errors.AsType[*wit.Fault](err); refused {
				response.Text = append(response.Text, fmt.Sprintf("(an image is left out: %v)", fault))
			} else if err != nil {
				return response, err
			}
		case block.Type != "text":
			response.Text = append(response.Text, fmt.Sprintf("(%.40q content is left out)", block.Type))
		}
	}
	if len(response.Text) == 0 {
		response.Text = []string{cmp.Or(string(response.Data), noText)}
	}
	return response, nil
}
