package approval

import (
	"context"
	"strings"

	policy "icode/domain/approval"
	"icode/ports"
)

// Trial is a shell command to be judged and not run.
type Trial struct {
	Agent, Dir, Shell string
	Mode              ports.ApprovalMode
	// Words is a whole command line, or the words that a shell has split one into.
	Words []string
}

// Explain decides on a command as a new session would, short of asking the judge.
func (d Deps) Explain(ctx context.Context, config ports.Config, trial Trial) (policy.Decision, error) {
	line := trial.line()
	if strings.TrimSpace(line) == "" {
		return policy.Decision{}, ports.Errorf(ports.CodeInvalidInput, "The command is empty. Give one after --, such as: icode approval explain -- git status")
	}
	if err := config.CheckGuards(); err != nil {
		return policy.Decision{}, err
	}
	agent, err := config.Agent(trial.Agent)
	if err != nil {
		return policy.Decision{}, err
	}
	p := d.Policy(agent, config.Settings(), trial.Dir)
	saved, err := d.Saved.rulesIn(ctx, d.Saved.projectOf(trial.Dir, d.UserHome))
	confined := ports.SandboxMode(config.Settings().Text(ports.Sandboxing)) != ports.SandboxOff
	call := ports.CallInfo{Tool: trial.Shell, Kind: ports.KindShell, Effects: []ports.Effect{{Kind: ports.EffectExec, Target: line, Dir: trial.Dir, Confined: confined}}}
	decision := p.Decide(call, trial.Mode, func() []string { return saved })
	if decision.Verdict == policy.Judge {
		decision.Verdict = policy.Ask
		decision.Reason += "; the judge model reviews it first"
	}
	return decision, err
}

// line quotes again the words that must have been quoted, and leaves operators such as && alone.
func (t Trial) line() string {
	if len(t.Words) == 1 {
		return t.Words[0]
	}
	words := make([]string, len(t.Words))
	for i, word := range t.Words {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"\\") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
