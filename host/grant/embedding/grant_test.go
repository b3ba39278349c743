package embedding

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"rockpool/host/module/manifest"
	"rockpool/wit"
)

func TestRulesMustNameAnAssetWithTheModelsFiles(t *testing.T) {
	m := &manifest.Manifest{Tools: []manifest.Tool{{Name: "a"}}, Grants: map[string]json.RawMessage{
		"model": []byte(`{"kind": "asset", "files": [{"name": "m/config.json"}, {"name": "m/tokenizer.json"}, {"name": "m/model.safetensors"}]}`),
		"cache": []byte(`{"kind": "cache"}`),
	}}
	assert.NoError(t, Rules{Asset: "model", Models: []string{"m"}}.Check(m))
	for says, rules := range map[string]Rules{
		"not an asset grant":    {Asset: "cache", Models: []string{"m"}},
		"models must list":      {Asset: "model"},
		`no file "../m/config.`: {Asset: "model", Models: []string{"../m"}},
		"worker must be":        {Asset: "model", Models: []string{"m"}, Worker: "other"},
	} {
		assert.ErrorContains(t, rules.Check(m), says)
	}
}

func TestRequestsPastTheLimitsAreRefused(t *testing.T) {
	g, long := &Grant{rules: Rules{Models: []string{"m"}}, folder: t.TempDir()}, strings.Repeat("a", wit.MaxEmbedText+1)
	_, err := g.embed(t.Context(), 1, "a")
	assert.True(t, wit.Invalid.Is(err), err)
	_, err = g.embed(t.Context(), 0, long)
	assert.True(t, wit.Invalid.Is(err), err)
	assert.True(t, wit.TooLarge.Is(g.embedLater([]wit.KeyedText{{Text: long}})))
	assert.True(t, wit.TooLarge.Is(g.embedLater(make([]wit.KeyedText, wit.MaxEmbedTexts+1))))
	_, err = g.embed(t.Context(), 0, "a")
	assert.True(t, wit.NotFound.Is(err), err)
}
