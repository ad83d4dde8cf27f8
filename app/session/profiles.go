package session

import (
	"cmp"

	"icode/app/agent"
	"icode/ports"
)

// agentsChanged reads the profiles again beside the session, and tells its
// watchers what they should know. The session keeps its own copy of its agent.
func (s *session) agentsChanged() {
	var current *agent.Agent
	now := read(s, func() setup {
		current = s.agent
		return s.setup
	})
	if now.config == nil {
		return
	}
	bound := now.binding.Agent
	onDisk, err := now.config.Agent(bound.Name)
	warnings := current.NewWarnings(onDisk.Warnings...)
	changed := err == nil && len(changedFields(onDisk, bound)) > 0 && (onDisk.Path != "" || bound.Path != "")
	s.post(func() {
		for _, warning := range warnings {
			s.feed.publish(warning)
		}
		if changed && !s.warnedOfChange && s.config == now.config {
			s.warnedOfChange = true
			s.feed.publish(profileChanged(cmp.Or(onDisk.Path, bound.Path)))
		}
		s.feed.publish(ports.AgentsChanged{})
	})
}

func profileChanged(path string) ports.Warning {
	return ports.Warnf("profile_changed", "%s has changed since this session began. "+
		"The session keeps its own copy until you rebuild it (/rebuild, or icode run --rebuild).", path)
}
