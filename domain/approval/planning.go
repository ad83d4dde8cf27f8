package approval

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// PlanPrefix starts a rule that holds in plan mode too. Any other may have been
// given for a change, which is just what plan mode holds back.
const PlanPrefix = "plan: "

const onlyReading = "plan mode allows only reading"

// certainChange notes something that is known to be a change, and not just unknown.
func (r *review) certainChange(n need) {
	r.certain = cmp.Or(r.certain, n.reason)
	r.change(n)
}

// whilePlanning decides on a call that is not known to only read. It refuses
// a change, and leaves a command that it cannot judge to a person.
func (r *review) whilePlanning(call ports.CallInfo, remembered func() []string) Decision {
	notCommand := func(effect ports.Effect) bool { return effect.Kind != ports.EffectExec || effect.Target == "" }
	if r.certain != "" || slices.ContainsFunc(call.Effects, notCommand) {
		return Decision{Verdict: Deny, Reason: onlyReading + ", and " + cmp.Or(r.certain, r.changes), OnlyReading: true}
	}
	decision := Decision{Verdict: Ask, Reason: r.changes}
	switch {
	case slices.ContainsFunc(call.Effects, func(effect ports.Effect) bool { return effect.Escapes }):
		decision.Reason += "; it asks to run outside the sandbox"
	case r.sensitive != "":
		decision.Reason += "; " + r.sensitive
	case len(r.needs) > 0:
		decision = settle(forPlanMode(r.needs), remembered(), Ask)
	}
	if decision.Verdict == Ask {
		decision.Reason, decision.OnlyReading = onlyReading+"; "+decision.Reason, true
	}
	return decision
}

// forPlanMode makes needs that only rules with PlanPrefix meet.
func forPlanMode(needs []need) []need {
	needs = slices.Clone(needs)
	for i, n := range needs {
		if n.subject != "" {
			needs[i].subject, needs[i].rule = PlanPrefix+n.subject, PlanPrefix+n.rule
		}
	}
	return needs
}

// outsidePlanMode lets the rules that were given in plan mode count as any other.
func outsidePlanMode(rules []string) (plain []string) {
	for _, rule := range rules {
		plain = append(plain, strings.TrimPrefix(rule, PlanPrefix))
	}
	return plain
}

// makesChanges knows the common commands whose purpose is a change. It need not
// know all, since a person is asked about the rest.
func makesChanges(words []ports.Word) bool {
	args := words[1:]
	if len(args) == 0 || slices.ContainsFunc(args, onlyReports) {
		return false
	}
	switch program, command := ports.ProgramName(words[0].Text), args[0].Text; program {
	case "sed":
		return mayGive(args, "i", "in-place")
	case "git":
		return isOneOf(command, "add am checkout cherry-pick clone commit init merge mv pull push rebase") ||
			isOneOf(command, "reset restore revert rm switch")
	case "npm", "pnpm", "yarn", "bun", "pip", "pip3", "uv", "poetry", "cargo", "go", "brew", "apt", "apt-get":
		return isOneOf(command, "install uninstall add remove upgrade update get publish")
	default:
		return isOneOf(program, "rm rmdir unlink shred mv cp ln touch mkdir tee truncate install chmod chown chgrp") ||
			isOneOf(program, "del erase rd md move copy xcopy ren rename mklink set-content add-content out-file") ||
			isOneOf(program, "remove-item move-item copy-item rename-item new-item")
	}
}

func onlyReports(arg ports.Word) bool { return isOneOf(arg.Text, "--help --version --dry-run --check") }
