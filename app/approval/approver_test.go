package approval_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"icode/adapters/clock"
	"icode/adapters/osfs"
	"icode/adapters/shellparse"
	"icode/app/approval"
	"icode/app/toolrun"
	"icode/app/tools/catalog"
	policy "icode/domain/approval"
	"icode/ports"
	"icode/test/harness"
)

// person gives every question the same answer.
type person struct {
	mode     ports.ApprovalMode
	verdict  ports.Verdict
	err      error
	asked    []ports.Question
	warnings []ports.Warning
}

func (p *person) Ask(_ context.Context, question ports.Question) (ports.Answer, error) {
	p.asked = append(p.asked, question)
	return ports.Answer{Verdict: p.verdict}, p.err
}
func (p *person) Revise(ports.Question)    {}
func (p *person) Mode() ports.ApprovalMode { return p.mode }
func (*person) Cause() ports.Cause         { return ports.Cause{} }
func (p *person) Emit(event ports.Event)   { p.warnings = append(p.warnings, event.(ports.Warning)) }

func approver(t *testing.T, host *person) *approval.Approver {
	home, files := t.TempDir(), osfs.Files{}
	return &approval.Approver{
		Clock: clock.System{}, Conversation: func() []ports.Item { return nil },
		Host: host, State: approval.NewState(), Saved: approval.Store{Home: home, Files: files, Writer: osfs.ConfigWriter{}},
		Policy: policy.Policy{Tools: catalog.Tools(), Dir: t.TempDir(), Home: home, Disk: files, Parser: shellparse.Parser{}},
	}
}

func bash(line string) toolrun.Call {
	return toolrun.Call{CallInfo: ports.CallInfo{Tool: "bash", Kind: ports.KindShell, Effects: []ports.Effect{{Kind: ports.EffectExec, Target: line}}}}
}

// denial is the message that refuses a call, or "".
func denial(t *testing.T, a *approval.Approver, call toolrun.Call) string {
	t.Helper()
	_, err := a.Approve(t.Context(), call)
	if denied, ok := errors.AsType[*toolrun.Denial](err); ok {
		return denied.Message
	}
	harness.Must(t, err)
	return ""
}

func TestOnlyProjectRulesReachTheNextSessionUntilRevoked(t *testing.T) {
	host := &person{verdict: ports.AllowForProject}
	a := approver(t, host)
	denial(t, a, bash("go test ./a && go vet"))
	host.verdict = ports.AllowForSession
	denial(t, a, bash("go build"))

	a.State, host.verdict = approval.NewState(), ports.Decline
	harness.Equal(t, "go test", denial(t, a, bash("go vet; go test ./b")), "")
	harness.Contains(t, denial(t, a, bash("go build")), "declined")

	elsewhere := *a
	elsewhere.Policy.Dir = t.TempDir()
	harness.Contains(t, denial(t, &elsewhere, bash("go test")), "declined")

	_, err := approval.Deps{Saved: a.Saved}.Revoke(t.Context(), a.Policy.Dir, "go test *")
	harness.Must(t, err)
	harness.Contains(t, denial(t, a, bash("go test")), "declined")
}

func TestABrokenRuleFileIsKeptAndTheAnswerHoldsForTheSession(t *testing.T) {
	for name, content := range map[string]string{"no project": "go test *\n", "too large": strings.Repeat("#\n", 1<<20)} {
		host := &person{verdict: ports.AllowForProject}
		a := approver(t, host)
		file := filepath.Join(a.Saved.Home, "approvals.txt")
		harness.Must(t, os.WriteFile(file, []byte(content), 0o600))

		denial(t, a, bash("go test"))
		denial(t, a, bash("go test"))

		harness.Equal(t, name+": questions", len(host.asked), 1)
		harness.Equal(t, name+": warnings", len(host.warnings), 2)
		harness.Contains(t, host.warnings[1].Message, "this session only", file)
		kept, err := os.ReadFile(file)
		harness.Must(t, err)
		harness.Equal(t, name+": kept", string(kept) == content, true)
	}
}

func TestAnUnansweredQuestionDeclines(t *testing.T) {
	host := &person{verdict: ports.AllowOnce, err: context.DeadlineExceeded}
	a := approver(t, host)
	a.Timeout = time.Hour
	harness.Contains(t, denial(t, a, bash("go test")), "did not answer in time")
	harness.Equal(t, "no deadline", host.asked[0].Deadline.IsZero(), false)
}

func TestEditedArgumentsStillMeetDenyRules(t *testing.T) {
	a := approver(t, &person{})
	a.Policy.DenyCommands = []string{"rm"}
	call := bash("rm x")
	call.Edited = true
	harness.Contains(t, denial(t, a, call), `rule "rm"`)
}

func TestArgumentsTooLongToReviewAreNotCutShort(t *testing.T) {
	a := approver(t, &person{mode: ports.ModeAuto, err: ports.ErrNobodyToAsk})
	call := bash("go test")
	call.Arguments = []byte(`{"reason": "` + strings.Repeat("a", 32<<10) + `"}`)
	harness.Contains(t, denial(t, a, call), "too long to review")
}

// switcher changes its mode once that has been read a number of times.
type switcher struct {
	person
	reads int
}

func (s *switcher) Mode() ports.ApprovalMode {
	s.reads--
	if s.reads < 0 {
		return ports.ModePlan
	}
	return ports.ModeAuto
}

// lenient is a judge that passes everything.
type lenient struct{}

func (lenient) Generate(_ context.Context, request ports.Request, _ func(ports.Delta)) (ports.Reply, error) {
	verdict := strings.Replace(request.Messages[0].Parts[0].Text, "{", `{"safe": true,`, 1)
	return ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: verdict}}}, nil
}

func TestACallIsJudgedByTheModeInForceWhenItRuns(t *testing.T) {
	for reads, when := range map[int]string{1: "while it was queued", 2: "during its review", 3: "never"} {
		a := approver(t, nil)
		a.Host = &switcher{person: person{err: ports.ErrNobodyToAsk}, reads: reads}
		a.Judge = func() (ports.Model, error) { return lenient{}, nil }
		call := bash("touch a")
		call.Arguments = []byte("{}")
		harness.Equal(t, "refused after a switch "+when, strings.Contains(denial(t, a, call), "plan"), when != "never")
	}
}

func TestAJudgeThatPanicsPassesNothing(t *testing.T) {
	a := approver(t, &person{mode: ports.ModeAuto, err: ports.ErrNobodyToAsk})
	a.Judge = func() (ports.Model, error) { panic("no judge") }
	harness.Contains(t, denial(t, a, bash("go test")), "needs approval", "a bug in icode")
}
