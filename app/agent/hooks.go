package agent

import (
	"context"

	"icode/app/hooks"
	hookrules "icode/domain/hooks"
	"icode/ports"
)

// hook loads an agent's hooks, and puts them around its questions.
func (f Factory) hook(a, previous *Agent) error {
	scope := hookrules.Scope{SessionID: a.spec.SessionID, Profile: a.spec.Profile.Name, Dir: a.workspace.Dir, Home: f.Machine.Home}
	spec := hooks.Spec{Scope: scope, Sources: hooks.Sources(f.Files, a.spec.Config, scope), Plugins: a.spec.Config.Plugins(), Emit: a.spec.Host.Emit}
	if previous != nil {
		spec.Previous = previous.hooks
	}
	runner, warnings, err := hooks.New(hooks.Deps{
		Processes: f.Processes, Files: f.Files, YAML: f.YAML, Installed: f.Installed,
		Machine: f.HookMachine, Outbox: f.HookOutbox, UserHome: f.Machine.UserHome,
	}, spec)
	if err != nil {
		return err
	}
	a.hooks, a.warnings = runner, append(a.warnings, warnings...)
	a.askThroughHooks()
	return nil
}

func (a *Agent) askThroughHooks() {
	if a.spec.Options.Attended {
		a.spec.Host = hookedHost{a.spec.Host, a.hooks.Around(a.spec.Host)}
	}
}

type hookedHost struct {
	Host
	person ports.Person
}

func (h hookedHost) Ask(ctx context.Context, question ports.Question) (ports.Answer, error) {
	return h.person.Ask(ctx, question)
}

func (h hookedHost) Revise(question ports.Question) { h.person.Revise(question) }

// Hooks is for the session to announce its own events with.
func (a *Agent) Hooks() *hooks.Runner { return a.hooks }

// announceCompaction gives the two kinds of compaction the names of iCode's first and last phase.
func (a *Agent) announceCompaction(ctx context.Context, plan ports.Compaction, asked bool) {
	trigger := "phase4"
	if asked {
		trigger = "force"
	} else if plan.Kind == ports.CompactMasked {
		trigger = "phase1"
	}
	fields := hookrules.Fields{
		"trigger": trigger, "tokens_before": plan.TokensBefore,
		"usage_pct": float64(plan.TokensBefore) / float64(a.spec.Model.MaxContextTokens),
	}
	if a.spec.Parent != nil {
		fields["sub_agent"] = hookrules.Fields{"name": a.spec.Profile.Name, "invocation_id": a.spec.SessionID}
	}
	a.hooks.Fire(ctx, hookrules.PreCompact, fields)
}
