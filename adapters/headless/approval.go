package headless

import (
	"icode/domain/approval"
	"icode/domain/termtext"
	"icode/ports"
)

// PrintSavedRules lists remembered approvals.
func PrintSavedRules(p Printer, rules []ports.SavedRule) {
	switch {
	case p.JSON:
		writeJSON(p.Out, rules)
	case len(rules) == 0:
		writeLine(p.Out, "No approvals are saved.")
	default:
		rows := [][]string{{"RULE", "PROJECT"}}
		for _, saved := range rules {
			rows = append(rows, []string{saved.Rule, saved.Project})
		}
		p.table(rows)
	}
}

// PrintRulesRevoked confirms that remembered approvals are gone.
func PrintRulesRevoked(p Printer, rules []ports.SavedRule) {
	if p.JSON {
		writeJSON(p.Out, rules)
		return
	}
	if len(rules) == 0 {
		writeLine(p.Out, "No approvals were saved for this project.")
	}
	for _, saved := range rules {
		writeLine(p.Out, "Revoked "+saved.Rule)
	}
}

// PrintDecision writes a verdict as the first word, then its grounds.
func PrintDecision(p Printer, decision approval.Decision) {
	if p.JSON {
		writeJSON(p.Out, decision)
		return
	}
	writeLine(p.Out, string(decision.Verdict)+" because "+termtext.SafeLine(decision.Reason))
	for _, rule := range decision.Rules {
		writeLine(p.Out, "Can be remembered as: "+rule)
	}
}
