package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rockpool/host/internal/config"
	"rockpool/host/module/manifest"
)

// Configure checks the module's section of the config and fills in Settings.
func (m *Module) Configure(cfg *config.Config) error {
	var given map[string]any
	if raw, ok := cfg.Sections[m.Name()]; ok && json.Unmarshal(raw, &given) != nil {
		return fmt.Errorf("config: %s must be an object", m.Name())
	}
	m.Enabled, m.Settings, m.Configured = true, m.Manifest.Defaults(), map[string]bool{}
	m.Secrets = map[string]config.Secret{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := m.set(name, given[name]); err != nil && !m.leftOver(cfg, name) {
			return fmt.Errorf("config: %w", err)
		}
	}
	for name, value := range m.Settings {
		if path, _ := value.(string); path != "" && m.Manifest.IsPath(name) {
			m.Settings[name] = cfg.Expand(path)
		}
	}
	return nil
}

// leftOver reports a setting that only a removed upgrade of this standard module had.
func (m *Module) leftOver(cfg *config.Config, setting string) bool {
	_, known := m.Manifest.Settings[setting]
	return !known && StoreOf(cfg).removedHad(m.Name(), setting)
}

func (m *Module) set(name string, value any) error {
	key := m.Name() + "." + name
	if name == "enabled" {
		var ok bool
		if m.Enabled, ok = value.(bool); !ok {
			return fmt.Errorf("%s must be true or false", key)
		}
		return nil
	}
	schema, ok := m.Manifest.Settings[name]
	if !ok {
		return unknownKey(key, append(slices.Sorted(maps.Keys(m.Manifest.Settings)), "enabled"))
	}
	if m.Manifest.IsSecret(name) {
		return m.setSecret(name, value)
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(value)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", key, manifest.Violation(err))
	}
	if path, _ := value.(string); schema.Format == manifest.PathFormat {
		if strings.TrimSpace(path) == "" {
			return fmt.Errorf("%s is empty; give a path or leave it out", key)
		} else if err := config.CheckPath(path); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	m.Settings[name], m.Configured[name] = value, true
	return nil
}

// setSecret skips the setting's schema, whose errors would quote the value. A blank one is not set.
func (m *Module) setSecret(name string, value any) (err error) {
	if text, isText := value.(string); isText && strings.TrimSpace(text) == "" {
		return nil
	}
	if m.Secrets[name], err = config.ParseSecret(value); err != nil {
		return fmt.Errorf("%s.%s: %w", m.Name(), name, err)
	}
	m.Settings[name], m.Configured[name] = manifest.Placeholder(name), true
	return nil
}

func unknownKey(key string, known []string) error {
	return fmt.Errorf("unknown key %q; the keys there are %s", key, strings.Join(known, ", "))
}
