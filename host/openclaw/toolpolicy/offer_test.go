package toolpolicy_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/host/openclaw/toolpolicy"
)

func TestOffers(t *testing.T) {
	tools := []toolpolicy.Tool{
		{Name: "plain", Plugin: "p"},
		{Name: "optional", Plugin: "p", Optional: true},
		{Name: "coder", Plugin: "p", Profiles: []string{"coding"}},
	}
	const all = "plain optional coder"
	base, onModel, sandboxed := toolpolicy.Session{}, toolpolicy.Session{Provider: "x/model"}, toolpolicy.Session{Sandboxed: true}
	subagent := toolpolicy.Session{Extra: toolpolicy.Path{"tools", "subagents", "tools"}}
	for _, c := range []struct {
		global, agent string
		session       toolpolicy.Session
		want          string
	}{
		{``, ``, base, "plain coder"},
		{`"profile":"full"`, ``, base, all},
		{`"profile":"full"`, `"profile":"minimal"`, base, ""},
		{`"profile":"coding"`, ``, base, "coder"},
		{`"profile":"coding","alsoAllow":[" P "]`, ``, base, all},
		{`"profile":"coding","alsoAllow":["p"]`, `"alsoAllow":["plain"]`, base, "plain coder"},
		{`"profile":"coding"`, `"allow":["p"]`, base, "coder"},
		{`"alsoAllow":["other"]`, ``, base, "plain coder"},
		{`"allow":[],"alsoAllow":["other"]`, ``, base, all},
		{`"allow":["group:plugins"]`, `"allow":["*l*"]`, base, "plain optional"},
		{`"allow":["p*"]`, ``, base, "plain"},
		{`"deny":["p*"]`, `"allow":["coder"]`, base, ""},
		{`"deny":["pl?in"]`, `"deny":["CODER"]`, base, "plain"},
		{`"byProvider":{"X":{"deny":["plain"]}}`, ``, onModel, "coder"},
		{`"byProvider":{"x":{"deny":["plain"]},"x/model":{}}`, ``, onModel, "plain coder"},
		{`"byProvider":{"x":{"profile":"minimal"}}`, `"byProvider":{"x":{"alsoAllow":["optional"]}}`, onModel, "optional"},
		{`"profile":"full"`, ``, sandboxed, ""},
		{`"sandbox":{"tools":{"alsoAllow":["p"],"deny":["coder"]}}`, ``, sandboxed, "plain optional"},
		{`"sandbox":{"tools":{"alsoAllow":["p"],"deny":["coder"]}}`, `"sandbox":{"tools":{"deny":[]}}`, sandboxed, all},
		{`"sandbox":{"tools":{"allow":[]}}`, ``, sandboxed, "plain coder"},
		{`"subagents":{"tools":{"alsoAllow":["optional"]}}`, ``, subagent, "plain coder"},
		{`"subagents":{"tools":{"allow":["plain"],"alsoAllow":["optional"]}}`, ``, subagent, "plain optional"},
	} {
		var config toolpolicy.Config
		require.NoError(t, json.Unmarshal([]byte(`{"tools":{`+c.global+`},"agents":{"entries":{"a":{"tools":{`+c.agent+`}}}}}`), &config.Tree))
		c.session.Agent = "a"
		var offered []string
		for _, tool := range tools {
			if config.Offers(c.session, tool) {
				offered = append(offered, tool.Name)
			}
		}
		assert.Equal(t, c.want, strings.Join(offered, " "), "%+v", c)
	}
}

func TestUnconfinedTools(t *testing.T) {
	for tools, want := range map[string]string{
		``:                                         "exec read write edit",
		`"profile":"coding","deny":["group:fs"]`:   "exec",
		`"deny":["group:plugins","exec"]`:          "read write edit",
		`"fs":{"workspaceOnly":true}`:              "exec",
		`"profile":"messaging"`:                    "",
		`"profile":"minimal","alsoAllow":["read"]`: "read",
		`"profile":"full","allow":["rockpool","group:plugins"]`: "",
	} {
		var config toolpolicy.Config
		require.NoError(t, json.Unmarshal([]byte(`{"tools":{`+tools+`}}`), &config.Tree))
		assert.Equal(t, want, strings.Join(config.UnconfinedTools(toolpolicy.Session{Agent: "a"}), " "), tools)
	}
}

func TestPathQuotesWhatIsNotAPlainKey(t *testing.T) {
	path := toolpolicy.Path{"channels", "a-b", "-100", "7", "x/gpt-5.4", `"*"`, "deny"}
	assert.Equal(t, `channels.a-b["-100"]["7"]["x/gpt-5.4"]["\"*\""].deny`, path.String())
}

func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"*", " Research_* ", "*a*e", "[r]*", `\research_stat`, "**t", ""} {
		f.Add(seed)
	}
	tool := toolpolicy.Tool{Name: "research_stat"}
	f.Fuzz(func(t *testing.T, entry string) {
		entry = strings.ToValidUTF8(entry, "")
		plain := strings.ToLower(strings.TrimSpace(entry))
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(plain), `\*`, ".*") + "$").MatchString(tool.Name)
		require.Equal(t, want || plain == "group:plugins", tool.AllowedBy([]string{entry}))
	})
}
