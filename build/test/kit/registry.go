package kit

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Program is the path of one that build/debian-tools.sh provides. Without it the test is skipped, or in CI fails.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(filepath.Join(Root(), "dist", "tools", "usr", "bin", name))
	if err != nil {
		path, err = exec.LookPath(name)
	}
	Need(t, err == nil, name+" is not installed; run `sh build/debian-tools.sh`, or put it on PATH")
	return path
}

// Registry is a real OCI registry on loopback.
type Registry struct {
	// Host is its address and port, and Dir its storage.
	Host, Dir string
}

// NewRegistry starts a docker-registry that ends with the test. Env holds further REGISTRY_ settings.
func NewRegistry(t testing.TB, env ...string) *Registry {
	t.Helper()
	program := Program(t, "docker-registry")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := &Registry{Host: listener.Addr().String(), Dir: t.TempDir()}
	require.NoError(t, listener.Close())
	config := filepath.Join(r.Dir, "config.yml")
	settings := fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: %q}\n", r.Dir, r.Host)
	require.NoError(t, os.WriteFile(config, []byte(settings), 0o600))
	cmd := exec.CommandContext(t.Context(), program, "serve", config)
	cmd.Env = append([]string{"OTEL_TRACES_EXPORTER=none"}, env...)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", r.Host)
		return err == nil && conn.Close() == nil
	}, time.Minute, 20*time.Millisecond, "docker-registry did not start")
	return r
}

// Reference is the oci:// reference of a name, with its tag if any.
func (r *Registry) Reference(name string) string { return "oci://" + r.Host + "/" + name }

// Blob is the file in which the registry keeps the bytes with this SHA-256.
func (r *Registry) Blob(digest string) string {
	return filepath.Join(r.Dir, "docker", "registry", "v2", "blobs", "sha256", digest[:2], digest, "data")
}
