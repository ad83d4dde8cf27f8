package approval

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"icode/app/tools/catalog"
	policy "icode/domain/approval"
	"icode/domain/safegit"
	"icode/domain/secrets"
	"icode/ports"
)

// Deps is what approval needs from the machine.
type Deps struct {
	Parser ports.ShellParser
	// Saved also gives the files and icode's own folder.
	Saved    Store
	UserHome string
	// Processes runs git, to learn what a repository would make it do.
	Processes ports.Processes
	Path      []string // the folders of the PATH
	// Secrets is what is known of the user's credentials now.
	Secrets     func() secrets.Environment
	ParseDotenv func(file string, content []byte) (map[string]string, error)
}

// Policy is what decides on the calls of an agent in a working directory.
func (d Deps) Policy(agent ports.AgentProfile, settings ports.Settings, dir string) policy.Policy {
	return d.policy(catalog.Tools(), agent, settings, dir)
}

func (d Deps) policy(tools ports.ToolCatalog, agent ports.AgentProfile, settings ports.Settings, dir string) policy.Policy {
	return policy.Policy{
		Tools:  tools,
		Levels: agent.Approval, Filter: agent.ShellFilter, ReadOnly: agent.ReadOnly,
		DenyCommands: slices.Concat(settings.List(ports.DenyCommands), agent.Approval.DenyCommands),
		DenyPaths:    inBothCompositions(settings.List(ports.DenyPaths)),
		Dir:          dir, UserHome: d.UserHome, Home: d.Saved.Home, SessionRoot: settings.Text(ports.SessionRoot),
		Disk: d.Saved.Files, Parser: d.Parser, Path: d.Path,
		Repositories: safegit.Inspector{Run: d.runGit, Files: d.Saved.Files},
	}
}

// inBothCompositions adds to each rule its other spelling in Unicode, since macOS takes é and e with an accent for one.
func inBothCompositions(rules []string) (all []string) {
	for _, rule := range rules {
		all = append(all, slices.Compact([]string{rule, norm.NFC.String(rule), norm.NFD.String(rule)})...)
	}
	return all
}
