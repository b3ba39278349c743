package main

import (
	"context"
	"fmt"
	"path/filepath"

	"rockpool/build/gateway"
	"rockpool/build/testkit"
)

// installGateway sets up a real OpenClaw with the packaged plugin and the do-nothing one.
func (h *home) installGateway() *gateway.Gateway {
	g := must(gateway.New(h.path("gateway")))
	h.cleanups = append(h.cleanups, func() { check(g.Close()) })
	check(g.Install("rockpool", filepath.Join(testkit.Root(), "dist", "plugin")))
	check(g.InstallBaseline())
	return g
}

func configure(g *gateway.Gateway, config object) {
	check(g.Configure(object{"plugins": object{"entries": object{"rockpool": object{"config": config}}}}))
}

func invoke(g *gateway.Gateway, tool string, args object) {
	if result := must(g.Invoke(context.Background(), agent, tool, args)); result.IsError {
		panic(fmt.Sprint(tool, " failed: ", result.Content))
	}
}

func compareGateway(h *home) {
	h.write("notes/small.md", prose(7, 4<<10))
	g := h.installGateway()
	configure(g, object{"notes": object{"root": h.path("notes")}})
	check(g.Start())
	ratioHeading("Do-nothing JavaScript tool")
	for _, tool := range []string{"research_stat", "research_read_file"} {
		compare("`"+tool+"` on 4 KB through a gateway", target{1 / 1.10, 1 / 1.03}, 600,
			timed(func(int) { invoke(g, tool, object{"path": "small.md"}) }),
			timed(func(int) { invoke(g, gateway.BaselineTool, object{}) }))
	}
}
