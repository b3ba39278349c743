package security

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

func TestModulesRunWhereAWallDoesNotWork(t *testing.T) {
	t.Parallel()
	needSecondWall(t)
	for system, c := range map[string]struct {
		faults []string
		want   string
	}{
		"an ordinary one":                       {nil, "ok      lockdown: Landlock and seccomp"},
		"a Landlock rule never matches":         {[]string{"landlock_add_rule:retval=0"}, "advice  lockdown: seccomp but no Landlock"},
		"Landlock is accepted and not enforced": {[]string{"landlock_restrict_self:retval=0"}, "it can still open other folders"},
		"seccomp always answers EINVAL":         {[]string{"seccomp:error=EINVAL"}, "advice  lockdown: Landlock but no seccomp"},
		"neither works":                         {[]string{"landlock_add_rule:retval=0", "seccomp:error=EINVAL"}, "advice  lockdown: there is no second wall"},
	} {
		t.Run(system, func(t *testing.T) {
			h := kit.NewHome(t, nil).WithModules(map[string]string{"silent": assembly{call: zero}.build(t, "silent")})
			require.NoError(t, os.Remove(h.State("compiled")), "the compiler must work there too")
			if c.faults != nil {
				h.Inject(c.faults...)
			}
			require.Contains(t, h.Run("call", "try").Stderr, "returned without an answer", "the module ran")
			require.Contains(t, h.Run("doctor").Stdout, c.want)
			left, _ := filepath.Glob(h.State("compiled", ".probe*"))
			require.Empty(t, left)
		})
	}
}

func TestTheArm64PackageRuns(t *testing.T) {
	t.Parallel()
	kit.SkipIfShort(t)
	qemu, out := kit.Program(t, "qemu-aarch64-static"), t.TempDir()
	pack := exec.Command("go", "run", "-trimpath", "./build/pack", "archives", out, "linux-arm64")
	pack.Dir = kit.Root()
	output, err := pack.CombinedOutput()
	require.NoError(t, err, "%s", output)
	archives, _ := filepath.Glob(filepath.Join(out, "*.tgz"))
	require.Len(t, archives, 1)
	require.NoError(t, exec.Command("tar", "-xzf", archives[0], "-C", out).Run())
	binary := filepath.Join(out, "package", "bin", "node_modules", "linux-arm64", "rockpool")

	// Without binfmt_misc the system cannot start an arm64 worker. So once the host
	// runs, a script that starts the emulator takes the place of its file.
	h := kit.NewHome(t, args{"notes": args{"enabled": false}, "qmd": args{"enabled": false}, "memory": args{"enabled": false}})
	require.NoError(t, os.Remove(h.State("compiled")))
	require.NoError(t, os.Link(binary, binary+".real"))
	emulate := func(program string) string { return kit.Script(t, fmt.Sprintf(`exec '%s' '%s' "$@"`, qemu, program)) }
	worker := emulate(binary + ".real")
	h.Executable = emulate(binary)
	session := h.Session()
	require.NoError(t, os.Rename(worker, binary))
	path := session.CallAs("research", "publish_brief", args{"topic": "arm", "text": "From arm64."}).OK().Text
	require.Equal(t, "From arm64.", h.Read("research/briefs/"+filepath.Base(path)))
}

// So it is after an update of wazero, or on another processor.
func TestMissingNativeCodeIsCompiledAgainEvenWithNoWall(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil).WithModules(map[string]string{"silent": assembly{call: zero}.build(t, "silent")})
	require.NoError(t, os.Remove(h.State("compiled")))
	h.Inject("landlock_add_rule:retval=0", "seccomp:error=EINVAL")
	for range 2 {
		require.Contains(t, h.Run("call", "try").Stderr, "returned without an answer", "its own code ran, not its outline's trap")
		code, _ := filepath.Glob(h.State("compiled", "silent", "*", "wazero-*", "*"))
		require.NotEmpty(t, code)
		for _, file := range code {
			require.NoError(t, os.Remove(file))
		}
	}
}
