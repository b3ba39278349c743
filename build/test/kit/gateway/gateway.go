// Package gateway drives a real OpenClaw in a scratch folder, offline, with a scripted model.
//
// Call [Isolate] first in main or TestMain. Then [New] makes an OpenClaw whose command line works
// at once, [Gateway.Install] adds a plugin, and [Gateway.Start] starts the gateway itself, which
// takes about 15 seconds.
package gateway

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// patience bounds every step. It allows for a slow machine that is busy with other tests.
const patience = 4 * time.Minute

// Object is a JSON object.
type Object = map[string]any

// Gateway is one scratch OpenClaw.
type Gateway struct {
	Home  string   // the HOME of everything that it runs
	State string   // OpenClaw's state directory
	Env   []string // the whole environment of everything that it runs; a later entry wins
	// Runtime is the program that runs OpenClaw: Node, unless it is changed.
	Runtime string

	dir      string
	programs programs
	port     int
	token    string
	model    *model
	server   *httptest.Server
	process  *process
}

// New sets up an OpenClaw in dir, which the caller removes after [Gateway.Close].
// The error wraps [ErrUnavailable] when Node or OpenClaw is not installed.
func New(dir string) (*Gateway, error) {
	if os.Getenv(isolatedVar) == "" {
		return nil, errors.New("call gateway.Isolate first in main or TestMain")
	}
	found, err := findPrograms()
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	g := &Gateway{
		Home: filepath.Join(dir, "home"), State: filepath.Join(dir, "home", ".openclaw"),
		Runtime: found.node,
		dir:     dir, programs: found, port: port, token: rand.Text(), model: &model{},
	}
	if err := errors.Join(os.MkdirAll(g.State, 0o700), os.MkdirAll(filepath.Join(dir, "tmp"), 0o700)); err != nil {
		return nil, err
	}
	g.server = httptest.NewServer(g.model)
	g.Env = g.offlineEnv()
	return g, g.writeConfig(g.offlineConfig())
}

// Close stops the gateway, if it runs, and the model.
func (g *Gateway) Close() error {
	defer g.server.Close()
	return g.Stop()
}

// Command prepares `openclaw args...`, for a caller that needs its streams or its exit code.
func (g *Gateway) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, g.Runtime, append([]string{g.programs.openclaw}, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.Home, g.Env, 5*time.Second
	return cmd
}

// CLI runs `openclaw args...` and returns its standard output.
func (g *Gateway) CLI(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := g.Command(ctx, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("openclaw %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), err
}

// Install installs and allows the plugin with this id, from a folder, an archive or a git: address.
func (g *Gateway) Install(id, source string) error {
	if _, err := g.CLI("plugins", "install", source, "--force", "--accept-capabilities"); err != nil {
		return err
	}
	return g.Allow(id)
}

// Allow adds an installed plugin to plugins.allow. That list keeps the bundled plugins, and their
// start-up time, out.
func (g *Gateway) Allow(id string) error {
	config, err := g.readConfig()
	if err != nil {
		return err
	}
	plugins, _ := config["plugins"].(Object)
	allowed, _ := plugins["allow"].([]any)
	if slices.Contains(allowed, any(id)) {
		return nil
	}
	return g.Configure(Object{"plugins": Object{
		"allow": append(allowed, id), "entries": Object{id: Object{"enabled": true}},
	}})
}

// Configure merges patch into OpenClaw's configuration; nil removes a key. A running gateway has
// applied the change when it returns. Configure a plugin only after it is installed: a setting
// for an unknown plugin sends OpenClaw into its repair flow.
func (g *Gateway) Configure(patch Object) error {
	if g.process != nil {
		return g.patchLive(patch)
	}
	config, err := g.readConfig()
	if err != nil {
		return err
	}
	return g.writeConfig(merge(config, patch))
}

func (g *Gateway) patchLive(patch Object) error {
	var current struct{ Hash string }
	if err := g.RPC("config.get", Object{}, &current); err != nil {
		return err
	}
	raw, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return g.RPC("config.patch", Object{"raw": string(raw), "baseHash": current.Hash}, new(any))
}

func (g *Gateway) configPath() string { return filepath.Join(g.State, "openclaw.json") }

func (g *Gateway) readConfig() (config Object, err error) {
	data, err := os.ReadFile(g.configPath())
	if err != nil {
		return nil, err
	}
	return config, json.Unmarshal(data, &config)
}

func (g *Gateway) writeConfig(config Object) error {
	data, err := json.MarshalIndent(config, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(g.configPath(), data, 0o600)
}

func merge(base, patch Object) Object {
	if base == nil {
		base = Object{}
	}
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(base, key)
		case Object:
			inner, _ := base[key].(Object)
			base[key] = merge(inner, value)
		default:
			base[key] = value
		}
	}
	return base
}
