package toolpolicy

import (
	"slices"

	"rockpool/host/openclaw"
)

// Withheld is the reason of the one gate that is Rockpool's, not OpenClaw's. shim/policy.js enforces it.
const Withheld = "a limit on file tools or on the replaced plugin"

// judgeLike withholds a tool from a session that is denied what the tool stands in for, unless the owner names it.
func (c Config) judgeLike(v *Verdict, t Tool, s Session) {
	denies := func(list Path) bool { return deniesAny(c.List(list), t.Like...) }
	names := func(scope Path) bool {
		return t.AllowedBy(slices.DeleteFunc(c.allowed(scope), func(entry string) bool { return normal(entry) == "*" }))
	}
	plain := s
	plain.Extra = nil
	always := c.scopesOf(plain)
	if s.Sandboxed {
		always = append(always, globalTools.To("sandbox", "tools"), s.agentTools().To("sandbox", "tools"))
	}
	limited := c.workspaceOnly(s) && slices.Contains(t.Like, openclaw.FileTools) ||
		slices.ContainsFunc(always, func(scope Path) bool { return denies(scope.To("deny")) }) ||
		s.Extra != nil && denies(s.Extra.To("deny")) && !names(s.Extra)
	if limited && !slices.ContainsFunc(always, names) {
		v.Gates = append(v.Gates, c.namingGate(s))
	}
}

// namingGate is the agent's list in which to name a tool.
func (c Config) namingGate(s Session) Gate {
	tools := s.agentTools()
	if c.Get(agentEntries.To(s.Agent)) == nil {
		tools = globalTools
	}
	if len(c.List(tools.To("allow"))) > 0 {
		return c.gate(Withheld, tools.To("allow"))
	}
	also := tools.To("alsoAllow") // it replaces the global one, so it starts as that
	return Gate{Withheld, also, c.List(c.firstSet(also, globalTools.To("alsoAllow")))}
}

func (c Config) workspaceOnly(s Session) bool {
	return c.Get(c.firstSet(s.agentTools().To("fs", "workspaceOnly"), globalTools.To("fs", "workspaceOnly"))) == true
}

func deniesAny(list []string, names ...string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return matches(normal(entry), name) })
	})
}
