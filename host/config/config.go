// Package config reads Rockpool's one configuration object.
package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EnvJSON holds the configuration when there is no file. The OpenClaw shim sets it.
const EnvJSON = "ROCKPOOL_CONFIG_JSON"

// Config is where Rockpool keeps its state, and each module's settings.
type Config struct {
	// File is the absolute path that this was read from, if any.
	File string
	// Home and OpenClawDir are what "~" and "{openclaw}" stand for.
	Home, OpenClawDir string
	// StateDir holds added modules, compiled code, caches and the audit log.
	StateDir string
	// Sections are the modules' settings as written. The catalog checks them.
	Sections map[string]json.RawMessage
}

// Load reads the file, or with no file the environment, or gives the defaults.
func Load(file string) (*Config, error) {
	data := []byte(os.Getenv(EnvJSON))
	if file != "" {
		var err error
		if data, err = ReadText(file); err != nil {
			return nil, fmt.Errorf("cannot read the config: %w", err)
		}
		if file, err = filepath.Abs(file); err != nil {
			return nil, err
		}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	c := &Config{File: file, Home: home}
	c.OpenClawDir = c.Expand(cmp.Or(os.Getenv("OPENCLAW_STATE_DIR"), "~/.openclaw"))
	if err := c.Parse(data); err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	return c, nil
}

// Parse fills in StateDir and Sections. Blank text is the empty object.
func (c *Config) Parse(data []byte) error {
	c.Sections = nil
	if len(bytes.TrimSpace(data)) > 0 {
		err := json.Unmarshal(data, &c.Sections)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
			return fmt.Errorf("line %d is not valid JSON (no comments, curly quotes or trailing commas): %w", line, err)
		} else if err != nil {
			return errors.New("it must be a JSON object")
		}
	}
	var stateDir string
	if raw, ok := c.Sections["stateDir"]; ok && json.Unmarshal(raw, &stateDir) != nil {
		return errors.New("stateDir must be a string")
	}
	delete(c.Sections, "stateDir")
	c.StateDir = c.Expand(cmp.Or(stateDir, "{openclaw}/rockpool"))
	return nil
}

// ReadText reads a text file as editors save it, with or without a byte-order mark.
func ReadText(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}
