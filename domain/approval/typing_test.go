package approval_test

import (
	"strings"
	"testing"

	"icode/domain/approval"
	"icode/ports"
)

func typing(text string, earlier ...string) ports.CallInfo {
	job := &ports.Typing{Shell: "bash", Command: "python3", Earlier: earlier}
	return ports.CallInfo{
		Tool: "shell_job", Kind: ports.KindShell,
		Effects: []ports.Effect{{Kind: ports.EffectExec, Target: text, Typed: job}},
	}
}

func TestTypingIsJudgedAsACommandThatMayDoAnything(t *testing.T) {
	p := project(t)
	p.DenyCommands, p.DenyPaths = []string{"git push"}, []string{"docs/guide.md"}
	const change, never = "ask judge ask allow", "deny deny deny deny"
	for _, c := range []struct {
		call ports.CallInfo
		want string // in manual, auto, plan and bypass
	}{
		{typing("y\n"), change},
		{typing("\n"), change},
		{typing("ls\n"), change}, // who reads it is not known
		{typing("print('it is', 6 * 7)\n"), change},
		{typing("for n in x:\n\tprint(n)\n\n"), change},
		{typing("\x1b[B\x1b[B \n"), change},
		{typing("text\x04"), change},
		{typing("git push\n"), never},
		{typing("git p'u'sh\nprint(1)\n"), never},
		{typing("git pu\\\nsh\n"), never},
		{typing("os.system('git push')\n"), never},
		{typing("!git push\n"), never},
		{typing("git pus\t\n"), never},
		{typing("git pull\x7f\x7fsh\n"), never},
		{typing("open('docs/guide.md').read()\n"), never},
		{typing("cat guide.md\n"), change},
		{typing("cat guide.md\n", "cd docs\n"), never},
	} {
		modes := []ports.ApprovalMode{ports.ModeManual, ports.ModeAuto, ports.ModePlan, ports.ModeBypass}
		for i, want := range strings.Fields(c.want) {
			expect(t, string(modes[i])+" "+c.call.Effects[0].Target, decide(p, c.call, modes[i]), approval.Verdict(want))
		}
	}
}

func TestARuleForTypingCoversOnlyThatTextForThatCommand(t *testing.T) {
	p := project(t)
	rules := decide(p, typing("y\n"), ports.ModeManual).Rules
	other := typing("y\n")
	other.Effects[0].Typed.Command = "rm -i a"

	expect(t, "the same", decide(p, typing("y\n"), ports.ModeManual, rules...), approval.Allow)
	expect(t, "more text", decide(p, typing("y\nrm a\n"), ports.ModeManual, rules...), approval.Ask)
	expect(t, "another command", decide(p, other, ports.ModeManual, rules...), approval.Ask)
	expect(t, "a rule for commands", decide(p, typing("go test\n"), ports.ModeManual, "go test *"), approval.Ask)
}
