package subagent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/profile"
	"icode/ports"
)

// chooseProfile finds the profile that a call asks for, if the caller may run it.
// For a profile_file, config has that as its default agent.
func chooseProfile(caller Caller, config ports.Config, call Call) (ports.AgentProfile, error) {
	rules, selector := caller.Profile.Delegation, ""
	if call.ProfileFile == "" {
		selector = cmp.Or(strings.TrimSpace(call.Profile), config.Settings().Text(ports.SubAgentProfile))
	}
	agent, err := find(rules, config, selector)
	switch {
	case rules.Off:
		return agent, errors.New("your profile may start no sub-agents. Do the task yourself")
	case call.ProfileFile == "" && selector == "":
		return agent, errors.New("there is no default sub-agent. Set profile to one of those that you were told of")
	case call.ProfileFile != "" && !profile.MayRunAny(rules):
		return agent, errors.New("your profile may start only the sub-agents that it names, so leave out profile_file")
	case err != nil:
		return agent, err
	case agent.Private && call.ProfileFile == "":
		return agent, fmt.Errorf("the profile %s is private. Choose another", agent.Name)
	case !profile.MayRun(rules, agent.Name):
		return agent, fmt.Errorf("your profile may not start %s. Choose one of those that you were told of", agent.Name)
	}
	return agent, nil
}

// checkResume holds an earlier sub-agent against the caller's lists as they are
// now. A caller that may start no new ones may still continue it.
func checkResume(caller Caller, agent ports.AgentProfile) error {
	rules := caller.Profile.Delegation
	rules.Off = false
	if !profile.MayRun(rules, agent.Name) {
		return fmt.Errorf("your profile may no longer run %s", agent.Name)
	}
	return nil
}

// profileFile locates a profile that a call names by its path.
func (d *Dispatcher) profileFile(name string) (string, error) {
	path, err := d.Files.Resolve(d.Workspace.Abs(name))
	if err == nil {
		_, err = d.Files.Stat(path)
	}
	inside := func(dir string) bool {
		dir, _ = d.Files.Resolve(dir)
		return ports.Within(dir, path)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("profile_file cannot be read: %w", err)
	case !strings.EqualFold(filepath.Ext(path), ".md"):
		return "", errors.New("profile_file must be a Markdown file")
	case !slices.ContainsFunc(d.Caller.Dirs, inside):
		return "", fmt.Errorf("profile_file leads to %s, outside the workspace", path)
	case !d.ReadConfig("").Trusts(ports.PartAgents, path):
		return "", errors.New("profile_file is part of a project that is not trusted. The user can run `icode trust`")
	}
	return path, nil
}
