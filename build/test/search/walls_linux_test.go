package search_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

func TestEncodersAreLockedDownAndReplacedWhenTheyDie(t *testing.T) {
	s := homeWith(t, kit.Asset(t, "memory", "model"), some).Session()
	caughtUp(t, s, memoryTool, "bread")
	output, err := exec.Command("pgrep", "--parent", fmt.Sprint(s.Cmd.Process.Pid), "--full", " encoder$").Output()
	require.NoError(t, err)
	require.Len(t, strings.Fields(string(output)), 2)
	for pid := range strings.FieldsSeq(string(output)) {
		status, err := os.ReadFile("/proc/" + pid + "/status")
		require.NoError(t, err)
		assert.Contains(t, string(status), "Seccomp:\t2")
		environment, err := os.ReadFile("/proc/" + pid + "/environ")
		require.NoError(t, err)
		assert.Empty(t, environment)
		id, _ := strconv.Atoi(pid)
		require.NoError(t, syscall.Kill(id, syscall.SIGKILL))
	}
	s.Command("/remember-doc The cat gets her worming tablet in May.").OK()
	a := caughtUp(t, s, memoryTool, "pet medicine")
	assert.Contains(t, strings.Split(a.text, "\n")[1], "worming")
}
