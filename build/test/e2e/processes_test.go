package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type process struct {
	parent  int
	command string
}

// processes are the living ones, by id.
func processes(t *testing.T) map[int]process {
	t.Helper()
	all := map[int]process{}
	for line := range strings.Lines(run(t, "ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args=")) {
		fields := strings.Fields(line)
		pid, _ := strconv.Atoi(fields[0])
		parent, _ := strconv.Atoi(fields[1])
		if !strings.HasPrefix(fields[2], "Z") {
			all[pid] = process{parent, strings.Join(fields[3:], " ")}
		}
	}
	return all
}

// descendants are the ids of the gateway's processes whose command line holds the phrase.
func (o openClaw) descendants(phrase string) (pids []int) {
	all := processes(o.t)
	for pid, p := range all {
		ancestor := p.parent
		for ancestor > 1 && ancestor != o.PID() {
			ancestor = all[ancestor].parent
		}
		if ancestor == o.PID() && strings.Contains(p.command, phrase) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (o openClaw) hosts() []int { return o.descendants("rockpool serve --gateway") }

// host is the id of the one host.
func (o openClaw) host() int {
	o.t.Helper()
	hosts := o.hosts()
	require.Len(o.t, hosts, 1)
	return hosts[0]
}

// leavesNothing requires that the host and its workers do not outlive what end does to the gateway.
func (o openClaw) leavesNothing(end func() error) {
	o.t.Helper()
	require.False(o.t, o.invoke("research_stat", object{"path": "a.md"}).IsError)
	started := o.descendants("rockpool")
	require.GreaterOrEqual(o.t, len(started), 2, "a host and a worker")
	require.NoError(o.t, end())
	o.gone(started...)
}

func (o openClaw) gone(pids ...int) {
	o.t.Helper()
	require.EventuallyWithT(o.t, func(c *assert.CollectT) {
		living := processes(o.t)
		for _, pid := range pids {
			assert.Empty(c, living[pid].command)
		}
	}, patience, poll)
}
