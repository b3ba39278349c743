package migrate

import (
	"fmt"
	"slices"
	"strings"

	"rockpool/host/module/manifest"
	"rockpool/host/openclaw"
	"rockpool/host/openclaw/toolpolicy"
)

// formerly is a tool as the old plugin had it. Only a running plugin can say
// whether it was optional, or in a profile.
func (s *succession) formerly(name string) toolpolicy.Tool {
	tools := s.module.Manifest.Tools
	t := toolpolicy.Own(tools[slices.IndexFunc(tools, func(t manifest.Tool) bool { return t.Name == name })])
	t.Plugin = s.old
	if s.running {
		t.Profiles = nil
		for _, had := range s.before.Plugins[s.old].Tools {
			if had.Name == name {
				t = had
			}
		}
	}
	return t
}

// needs are the old tools that an agent must have had to get this one.
func (s *succession) needs(tool manifest.Tool) (needs []toolpolicy.Tool, isNew bool) {
	names, isNew := s.module.Manifest.Replaces.NewTools[tool.Name]
	if !isNew {
		names = []string{tool.Name}
	}
	for _, name := range names {
		needs = append(needs, s.formerly(name))
	}
	return needs, isNew
}

// carryLists makes each list say of the module's tools what it said of the
// plugin's. Nothing is taken out: an allow list that became empty would allow all.
func (s *succession) carryLists() {
	for _, scope := range s.after.Scopes() {
		for _, tool := range s.module.Manifest.Tools {
			own, deny := toolpolicy.Own(tool), scope.To("deny")
			for _, allow := range []toolpolicy.Path{scope.To("allow"), scope.To("alsoAllow")} {
				if s.before.Has(allow, s.old) && !own.AllowedBy(s.after.List(allow)) {
					s.add(allow, tool.Name)
				}
			}
			needs, _ := s.needs(tool)
			needs = append(needs, s.formerly(tool.Name))
			denied := slices.ContainsFunc(needs, func(t toolpolicy.Tool) bool { return t.DeniedBy(s.after.List(deny)) })
			if denied && !own.DeniedBy(s.after.List(deny)) {
				s.add(deny, tool.Name)
			}
		}
	}
}

// entitled reports whether the session may have the tool: it had what that
// needs, or its owner has already allowed Rockpool or the new tool by name.
func (s *succession) entitled(session toolpolicy.Session, tool manifest.Tool) bool {
	needs, isNew := s.needs(tool)
	return isNew && s.before.NamesExactly(session, tool.Name) || !slices.ContainsFunc(needs, func(t toolpolicy.Tool) bool {
		t.Alias = openclaw.PluginID
		return !s.before.Offers(session, t)
	})
}

// closeGaps denies what the lists would still let through: Rockpool's tools are
// in profiles, and not optional, where the plugin's may have been otherwise.
func (s *succession) closeGaps() {
	successor := s.successor()
	for _, tool := range s.module.Manifest.Tools {
		own := toolpolicy.Own(tool)
		var keep, gain []toolpolicy.Session
		for _, session := range s.sessions {
			if !successor.Shows(tool, session.Agent) || !s.after.Offers(session, own) {
				continue
			}
			if s.entitled(session, tool) {
				keep = append(keep, session)
			} else {
				gain = append(gain, session)
			}
		}
		for _, session := range gain {
			if s.after.Offers(session, own) {
				s.add(s.denyList(session, own, keep), tool.Name)
			}
		}
	}
}

// denyList is the widest list that takes the tool from the session and from none
// that must keep it. With no such list it is the agent's, and findLosses says so.
func (s *succession) denyList(session toolpolicy.Session, tool toolpolicy.Tool, keep []toolpolicy.Session) toolpolicy.Path {
	lists := s.after.DenyLists(session)
	for _, list := range lists {
		trial := s.after.With(list, s.after.Extended(list, tool.Name))
		if !slices.ContainsFunc(keep, func(other toolpolicy.Session) bool {
			return (list[0] != "agents" || other.Agent == session.Agent) && !trial.Offers(other, tool)
		}) {
			return list
		}
	}
	return lists[1]
}

func (s *succession) findLosses() {
	successor, predecessor := s.successor(), s.withValid(s.oldSettings())
	plugin := s.before.Plugins[s.old]
	lost := map[string][]string{}
	var losers []string
	for _, had := range plugin.Tools {
		tool := manifest.Tool{Name: had.Name}
		at := slices.IndexFunc(successor.Tools(), func(t manifest.Tool) bool { return t.Name == had.Name })
		if at >= 0 {
			tool = successor.Tools()[at]
		}
		told := map[string]bool{}
		for _, session := range s.sessions {
			kept := at >= 0 && successor.Shows(tool, session.Agent) && s.after.Offers(session, toolpolicy.Own(tool))
			if !kept && !told[session.Agent] && predecessor.Shows(tool, session.Agent) && s.before.Offers(session, had) {
				who := session.String()
				if told[session.Agent] = true; lost[who] == nil {
					losers = append(losers, who)
				}
				lost[who] = append(lost[who], had.Name)
			}
		}
	}
	for _, who := range losers {
		s.Losses = append(s.Losses, fmt.Sprintf("%s loses %s of %s", who, strings.Join(lost[who], ", "), s.old))
	}
	if plugin.Hooks > 0 {
		s.note("%s also hooks into OpenClaw's turns. That ends, and Rockpool has nothing in its place.", s.old)
	}
}
