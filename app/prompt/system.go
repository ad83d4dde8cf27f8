package prompt

import (
	"fmt"
	"strings"
	"time"

	"icode/domain/profile"
	"icode/ports"
)

// Machine is what a prompt says about the computer, and where it finds the user's files.
type Machine struct {
	Platform string // such as "linux/amd64"
	Shell    string
	Home     string // icode's own folder
	UserHome string
	// GitState, if set, describes the repository at a root.
	GitState func(root string) string
}

// DescribeRepository says where the repository at a root stands now. Outside one it is "".
func (m Machine) DescribeRepository(root string) string {
	if root == "" || m.GitState == nil {
		return ""
	}
	return m.GitState(root)
}

// System assembles the system prompt. The parts that change least come first,
// so that sessions share a provider's cache as far as they can.
func System(agent ports.AgentProfile, prompting ports.Prompting, machine Machine, project Project, today time.Time) string {
	for _, layer := range prompting.Layers {
		agent.Instructions = profile.Layered(agent.Instructions, layer)
	}
	if !agent.Markdown { // a Markdown body places them itself
		agent.Instructions = join(agent.Instructions, project.pluginSections())
	}
	sections := map[string]string{instructionsSection: project.Instructions(), delegationSection: delegation(agent, prompting)}
	var body string
	if prompting.Overlay.Mode != ports.PromptReplace {
		body = expand(agent, sections, machine, project, today)
	}
	return join(overlaid(withFields(body, prompting.Fields), prompting.Overlay), prompting.Fields[profile.FieldShared],
		environment(machine, project, today), sections[instructionsSection], sections[delegationSection])
}

func environment(machine Machine, project Project, today time.Time) string {
	repository := "none"
	if project.Root != "" {
		repository = strings.TrimSuffix(project.Root+"\n"+project.GitState, "\n")
	}
	return fmt.Sprintf(`# Environment
Working directory: %s
Git repository: %s
Platform: %s
Shell: %s
Date: %s
Text in <system-reminder> tags, outside tool results, comes from icode and not from the user.`,
		project.Dir, repository, machine.Platform, machine.Shell, today.Format(time.DateOnly))
}
