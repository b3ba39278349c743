package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// client is the least MCP client there can be, and the same for every server.
// Its clock runs from the request's first byte to the answer's last, so its own JSON work is left out.
type client struct {
	cmd   *exec.Cmd
	in    io.Writer
	out   *bufio.Reader
	id    int
	close func()
	// last is the latest result.
	last gjson.Result
	// onOther, if set, gets the lines that do not answer the request in progress.
	onOther func(line []byte)
}

func (h *home) start(cmd *exec.Cmd) *client {
	in := must(cmd.StdinPipe())
	c := &client{cmd: cmd, in: in, out: bufio.NewReaderSize(must(cmd.StdoutPipe()), 1<<20)}
	check(cmd.Start())
	limit := time.AfterFunc(20*time.Minute, func() { _ = cmd.Process.Kill() })
	c.close = sync.OnceFunc(func() {
		in.Close()
		_ = cmd.Wait()
		limit.Stop()
	})
	h.cleanups = append(h.cleanups, c.close)
	return c
}

func (h *home) connect(cmd *exec.Cmd) *client {
	c := h.start(cmd)
	c.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "0"}})
	must(io.WriteString(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"))
	return c
}

func (c *client) request(method string, params object) time.Duration {
	c.id++
	line := []byte(toJSON(object{"jsonrpc": "2.0", "id": c.id, "method": method, "params": params}) + "\n")
	start := time.Now()
	must(c.in.Write(line))
	for {
		answer := must(c.out.ReadBytes('\n'))
		took := time.Since(start)
		if fields := gjson.GetManyBytes(answer, "id", "result"); fields[0].Int() == int64(c.id) {
			if c.last = fields[1]; !c.last.Exists() || c.last.Get("isError").Bool() {
				panic(fmt.Sprintf("%.200s failed: %.600s", line, answer))
			}
			return took
		} else if c.onOther != nil {
			c.onOther(answer)
		}
	}
}

// call calls a tool, or with a leading slash a command.
func (c *client) call(name string, args object) time.Duration {
	params := object{"name": name, "arguments": args}
	if strings.HasSuffix(c.cmd.Path, "rockpool") {
		params["_meta"] = object{"rockpool/agent": agent, "rockpool/sender": object{"authorized": true}}
	}
	return c.request("tools/call", params)
}

// agent is the one that OpenClaw has by default.
const agent = "main"

// expect makes sure that what was timed was the work itself.
func (c *client) expect(took time.Duration, path string, atLeast int) time.Duration {
	value := c.last.Get(path)
	if max(len(value.Str), len(value.Array())) < atLeast {
		panic(fmt.Sprintf("%s is shorter than %d in %.600s", path, atLeast, c.last.Raw))
	}
	return took
}

// residentMB is the resident memory of the server and its children. Pages that they share count twice.
func (c *client) residentMB() float64 {
	var kb int
	for line := range bytes.Lines(output(exec.Command("ps", "-A", "-o", "pid=,ppid=,rss="))) {
		fields, pid := strings.Fields(string(line)), strconv.Itoa(c.cmd.Process.Pid)
		if fields[0] == pid || fields[1] == pid {
			kb += must(strconv.Atoi(fields[2]))
		}
	}
	return float64(kb) / 1024
}
