package approval

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/app/crash"
	"icode/domain/clip"
	"icode/ports"
)

//go:embed judge.md
var judgeInstructions string

const (
	judgeTimeout = time.Minute
	// maxJudgedBytes is the most arguments that are reviewed. More are never cut
	// short, since the harm could be in what is left out.
	maxJudgedBytes = 32 << 10
	requestBytes   = 4 << 10
	noteChars      = 400
)

// errJudgeDismissed means that the judge passed a call after the user had left auto mode.
var errJudgeDismissed = errors.New("the approval mode changed during the review")

// askWithJudge opens a question while the judge works on it. A person's answer
// comes first; without one, only a pass by the judge allows the call.
func (a *Approver) askWithJudge(ctx context.Context, question *ports.Question) (ports.Answer, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pending := reviewed(*question, ports.ReviewPending, "")
	judged := make(chan ports.Question, 1)
	go func() {
		review, note := a.review(ctx, pending.Approval)
		revised := reviewed(pending, review, note)
		if ctx.Err() == nil {
			if err := crash.Catch("The review", func() { a.Host.Revise(revised) }); err != nil {
				a.Host.Emit(ports.Warnf("crash", "%v", err))
			}
		}
		judged <- revised
		if review == ports.ReviewPassed {
			cancel()
		}
	}()
	answer, err := a.Host.Ask(ctx, pending)
	if !errors.Is(err, ports.ErrNobodyToAsk) && !errors.Is(err, context.Canceled) {
		return answer, err
	}
	*question = <-judged
	switch {
	case question.Approval.Review != ports.ReviewPassed:
		return answer, err
	case a.Host.Mode() != ports.ModeAuto:
		return ports.Answer{}, errJudgeDismissed
	}
	return ports.Answer{Verdict: ports.AllowOnce}, nil
}

func reviewed(question ports.Question, review ports.Review, note string) ports.Question {
	approval := *question.Approval
	approval.Review, approval.ReviewNote = review, clip.Line(note, noteChars)
	question.Approval = &approval
	return question
}

func (a *Approver) review(ctx context.Context, approval *ports.Approval) (ports.Review, string) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	var ruling ruling
	err := crash.Guard("The review", func() (err error) {
		ruling, err = a.consult(ctx, approval)
		return err
	})
	switch {
	case err != nil:
		return ports.ReviewFailed, ports.AsError(err).Message
	case *ruling.Safe:
		return ports.ReviewPassed, ruling.Reason
	default:
		return ports.ReviewFlagged, cmp.Or(ruling.Reason, "The judge gave no reason.")
	}
}

// dossier is what the judge is sent. JSON keeps the arguments from posing as anything else.
type dossier struct {
	// Check is unknown to the agent, so a verdict that it planted in the call cannot hold it.
	Check     string     `json:"check"`
	Time      string     `json:"time"`
	Workspace string     `json:"workspace"`
	Requests  []string   `json:"user_requests"`
	Call      judgedCall `json:"call"`
}

type judgedCall struct {
	Tool      string          `json:"tool"`
	Kind      ports.ToolKind  `json:"kind"`
	Arguments json.RawMessage `json:"arguments"`
	Concern   string          `json:"needs_review_because"`
}

type ruling struct {
	Check  string `json:"check"`
	Reason string `json:"reason"`
	Safe   *bool  `json:"safe"`
}

func (a *Approver) consult(ctx context.Context, approval *ports.Approval) (r ruling, err error) {
	if len(approval.Arguments) > maxJudgedBytes {
		return r, fmt.Errorf("the arguments are over %d KiB, too long to review", maxJudgedBytes>>10)
	}
	model, err := a.Judge()
	if err != nil {
		return r, err
	}
	record := dossier{
		Check: rand.Text()[:8], Time: a.Clock.Now().Format(time.RFC3339), Workspace: a.Policy.Dir,
		Requests: requests(a.Conversation()),
		Call:     judgedCall{approval.Call.Tool, approval.Call.Kind, json.RawMessage(approval.Arguments), approval.Reason},
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // && and > must stay legible
	if err := encoder.Encode(record); err != nil {
		return r, err
	}
	reply, err := model.Generate(ctx, ports.Request{
		SessionID: a.SessionID,
		System:    judgeInstructions,
		Messages:  []ports.Message{{Role: ports.RoleUser, Parts: []ports.Part{{Kind: ports.PartText, Text: text.String()}}}},
	}, func(ports.Delta) {})
	if err != nil {
		return r, err
	}
	answer := strings.TrimPrefix(strings.Trim(reply.Text(), "` \r\n"), "json")
	if json.Unmarshal([]byte(answer), &r) != nil || r.Safe == nil || r.Check != record.Check {
		return r, errors.New("the judge model's answer was not a verdict")
	}
	return r, nil
}

// requests lists what the user has said in the latest turn that has any.
func requests(items []ports.Item) (texts []string) {
	for _, item := range slices.Backward(items) {
		if item.User != nil && item.User.From == "" {
			texts = append(texts, clip.Head(item.User.Text, requestBytes))
			if !item.User.Injected {
				break
			}
		}
	}
	slices.Reverse(texts)
	return texts
}
