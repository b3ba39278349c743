package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"rockpool/build/test/kit"
	"rockpool/modules/memory/item"
)

// rankWithRockpool asks the real host, over MCP and with default settings. Without modelDir, that is by words alone.
func rankWithRockpool(ctx context.Context, executable, modelDir string, s set) (rankings, error) {
	home, err := os.MkdirTemp("", "rockpool-retrieval-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	var store []byte
	for _, document := range s.Documents {
		store = (&item.Item{ID: document.ID, Kind: "doc", Text: document.Text, CreatedAt: "2026-01-01"}).AppendRecord(store)
	}
	if err := os.WriteFile(filepath.Join(home, "store.jsonl"), store, 0o600); err != nil {
		return nil, err
	}
	host := exec.CommandContext(ctx, executable, "serve", "--structured")
	settings := kit.Args{"storePath": "~/store.jsonl"}
	if modelDir != "" {
		settings["modelDir"] = modelDir
	}
	config, _ := json.Marshal(kit.Args{"memory": settings}) // strings always encode
	host.Env, host.Stderr = []string{"HOME=" + home, "ROCKPOOL_CONFIG_JSON=" + string(config)}, os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "retrieval", Version: "0"}, nil).Connect(ctx, &mcp.CommandTransport{Command: host}, nil)
	if err != nil {
		return nil, fmt.Errorf("starting the host (run `make build` first): %w", err)
	}
	defer func() { _ = session.Close() }()

	ranked := make(rankings, len(s.Queries))
	for i := 0; i < len(s.Queries); {
		query := s.Queries[i]
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "docs_memory_search", Arguments: map[string]any{"query": query.Text, "limit": depth}})
		if err != nil {
			return nil, err
		}
		answer, err := json.Marshal(result)
		if err != nil || result.IsError {
			return nil, fmt.Errorf("searching for %q failed: %s", query.Text, answer)
		}
		if gjson.GetBytes(answer, "structuredContent.partial").Bool() {
			time.Sleep(200 * time.Millisecond)
			continue
		}
		for _, id := range gjson.GetBytes(answer, "structuredContent.hits.#.id").Array() {
			ranked[i] = append(ranked[i], id.Str)
		}
		i++
	}
	return ranked, nil
}

//go:embed fts5.mjs
var fts5Script string

func rankWithFTS5(ctx context.Context, tokenizer string, s set) (ranked rankings, err error) {
	input, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	// env finds the pinned Node, which this process's own PATH may lack.
	node := exec.CommandContext(ctx, "env", "PATH="+kit.Path(), "node", "--no-warnings", "--input-type=module", "-e", fts5Script, tokenizer)
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("running FTS5 in Node 24: %w", err)
	}
	err = json.Unmarshal(output, &ranked)
	return ranked, err
}
