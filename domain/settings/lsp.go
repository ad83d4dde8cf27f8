package settings

import "icode/ports"

func languageServerFields() []Field {
	return []Field{
		{
			Key: string(ports.LanguageServersOn), Type: Bool, Default: "true", Project: MayLower, Applies: OnClose,
			Label: "Use language servers",
			Help:  "In a trusted project, check edits with the language servers on the PATH, and offer code_intel.",
		},
		{
			Key: string(ports.MoreLanguageServers), Type: List, Project: MaySet, Applies: OnClose,
			Label: "More language servers",
			Help:  "Each is extensions, = and a command, such as .zig = zls. The command off turns a server off.",
		},
		{
			Key: string(ports.ProjectLSP), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Run language servers everywhere",
			Help:  "Start language servers in every working directory, trusted or not. They run the project's code.",
		},
	}
}
