package settings

import (
	"slices"

	"icode/ports"
)

func checkFields() []Field {
	return []Field{
		{
			Key: string(ports.CheckCommand), Type: Text, MayBeEmpty: true, Project: MaySet, Applies: OnClose,
			Label: "Check command",
			Help:  "A command that must pass after each turn in which the agent changed files, such as go test ./...",
		},
		{
			Key: string(ports.CheckMaxRounds), Type: Int, Default: "5", Max: 100, Project: MayLower, Applies: OnClose,
			Label: "Check rounds",
			Help:  "How often a failed check goes back to the model before the turn fails.",
		},
		{
			Key: string(ports.CheckTimeout), Type: Int, Default: "600", Min: 1, Max: 3600,
			Project: MaySet, Applies: OnClose,
			Label: "Check timeout (seconds)",
			Help:  "A check that runs for longer is stopped, and counts as failed.",
		},
		{
			Key: string(ports.VerifyCommands), Type: Text, MayBeEmpty: true, Project: MaySet, Applies: OnClose,
			Label: "Verifying commands",
			Help:  "What a timeline counts as a test, with commas between, in place of the built-in list.",
		},
	}
}

// WithoutCheck is the layer of a project whose settings are read, but which may not run programs.
func (l Layer) WithoutCheck() Layer {
	i := slices.IndexFunc(l.Settings, func(s ports.Setting) bool { return s.Key == string(ports.CheckCommand) })
	if i >= 0 {
		l.Warnings = append(l.Warnings, l.Settings[i].Value.Warnf("project_setting_refused",
			"%s is ignored: it would run unasked; to allow that, run `icode trust`", ports.CheckCommand))
		l.Settings = slices.Delete(l.Settings, i, i+1)
	}
	return l
}
