package manifest

import (
	"maps"
	"slices"
)

// SecretFormat marks a setting as a secret, of which a module gets only a placeholder.
const SecretFormat = "secret"

// PlaceholderStart begins every placeholder. No escaping changes one.
const PlaceholderStart = "__rockpool_secret_"

// Placeholder is what a module sees of a secret setting that is set.
func Placeholder(setting string) string { return PlaceholderStart + setting + "__" }

// IsSecret reports whether there is a setting of this name that holds a secret.
func (m *Manifest) IsSecret(setting string) bool {
	return m.Settings[setting] != nil && m.Settings[setting].Format == SecretFormat
}

// SecretNames are the secret settings, in order.
func (m *Manifest) SecretNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Settings)), func(name string) bool { return !m.IsSecret(name) })
}
