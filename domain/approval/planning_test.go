package approval_test

import (
	"strings"
	"testing"

	"icode/domain/approval"
	"icode/ports"
)

func TestPlanModeRefusesChangesAndAsksAboutTheUnknown(t *testing.T) {
	p := project(t)
	p.Levels.Overrides = map[string]bool{"shell": false} // which waives nothing here
	for want, lines := range map[approval.Verdict][]string{
		approval.Allow: {"ls", "git log | head"},
		approval.Ask:   {"go test", "gh pr view 1", "python3 show.py", "cat $f", "git add --dry-run .", "./show .env"},
		approval.Deny: {
			"rm a", "go test > log", "go test; touch a", "sudo rm a", "sh -c 'mv a b'", "sed -i s/a/b/ main.go",
			"git commit -m a", "npm install", "ls | xargs rm", "find . -exec rm {} +",
		},
	} {
		for _, line := range lines {
			for _, confined := range []bool{false, true} {
				call := bash(line)
				call.Effects[0].Confined = confined
				expect(t, line, decide(p, call, ports.ModePlan, "go test *", "plan: rm *"), want)
			}
		}
	}
	p.ReadOnly = true
	expect(t, "a read-only agent", decide(p, bash("go test"), ports.ModePlan), approval.Deny)
}

func TestARuleGivenInPlanModeHoldsInEveryMode(t *testing.T) {
	p := project(t)
	rules := decide(p, bash("gh pr view 1"), ports.ModePlan).Rules
	for _, mode := range []ports.ApprovalMode{ports.ModePlan, ports.ModeManual} {
		expect(t, string(mode), decide(p, bash("gh pr view 2"), mode, rules...), approval.Allow)
		expect(t, string(mode), decide(p, bash("gh pr merge 2"), mode, rules...), approval.Ask)
	}
}

func TestRoutineCommandsGetARuleForTheirFamily(t *testing.T) {
	p := project(t)
	for line, want := range map[string]string{
		"gh pr view 12 --json title":    "gh pr view *",
		"gh run list":                   "gh run list *",
		"gh pr merge 12":                "gh pr merge 12",
		"gh api -X DELETE x":            "gh api -X DELETE x",
		"npx vitest run a.test.ts":      "npx vitest *",
		"npx playwright test a":         "npx playwright test *",
		"npx cowsay hi":                 "npx cowsay hi",
		"npx -p other vitest":           "npx -p other vitest",
		"pnpm exec tsc --noEmit":        "pnpm exec tsc *",
		"bundle exec rspec spec/a.rb":   "bundle exec rspec *",
		"uv run python -m pytest -x":    "uv run python -m pytest *",
		"uv run python a.py":            "uv run python a.py",
		"git commit -F - <<'E'\nFix\nE": "git commit *",

		"git add -A && git commit -m \"$(cat <<'E'\nfix(a): use `b`\n\nIt's $5.\nE\n)\"": "git add *, git commit *",

		"git commit -m \"$(cat <<E\nFix\nE\n)\"":             "git commit *",
		"git commit -m \"$(cat <<E\nFix $(rm a)\nE\n)\"":     "",
		"git commit -m $(cat <<'E'\nFix\nE\n)":               "",
		"git commit -m \"$(cat a <<'E'\nFix\nE\n)\"":         "",
		"git commit -F \"$(cat <<'E'\n.env\nE\n)\"":          "",
		"git commit -m \"$(cat <<'E' | sh\necho a\nE\n)\"":   "",
		"git commit -F \"$(cat <<E\n.e\\\nnv\nE\n)\" --edit": "",
	} {
		got := decide(p, bash(line), ports.ModeManual)
		if got.Verdict != approval.Ask || strings.Join(got.Rules, ", ") != want {
			t.Errorf("%q: got %+v, want the rules %q", line, got, want)
		}
		if want != "" {
			must(t, approval.CheckRules(got.Rules, got.Subjects))
			expect(t, line, decide(p, bash(line), ports.ModeManual, got.Rules...), approval.Allow)
		}
	}
}

func TestEditedRulesMustCoverTheCallAndNothingElse(t *testing.T) {
	p := project(t)
	for _, c := range []struct{ line, rules, problem string }{
		{"go test ./a && ./lint -v", "go *|./lint *", ""},
		{"go test ./a && ./lint -v", "go *", "No rule covers `./lint -v`"},
		{"go test ./a", "go test *|rm *", "`rm *` does not cover"},
		{"go test ./a", "*", "does not cover"},
		{"go test ./a", "go test*", "does not cover"},
		{"go test ./a", "go test ./**", "Only a rule for writing"},
		{"go test ./a", "go test *\nrm *", "one line"},
		{"go test .env", "go test *", "No rule can"},
		{"go test $x", "go test *", "No rule can"},
	} {
		err := approval.CheckRules(strings.Split(c.rules, "|"), decide(p, bash(c.line), ports.ModeManual).Subjects)
		if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
