// Package relay puts the questions of sessions that no front end shows, such as attempts
// and Bots, to the person of the session that set them to work.
package relay

import (
	"context"
	"slices"

	"icode/ports"
)

// Relay is for one goroutine at a time.
type Relay struct {
	lead   ports.Session
	answer func(ports.Answer)
	// asking has the way to withdraw each question that is with the person.
	asking map[string]context.CancelFunc
}

// New makes a relay to the person of lead. Answer may be called from any goroutine.
func New(lead ports.Session, answer func(ports.Answer)) *Relay {
	return &Relay{lead: lead, answer: answer, asking: map[string]context.CancelFunc{}}
}

// Show makes these the open questions: it asks those that are new, and withdraws all others.
func (r *Relay) Show(ctx context.Context, open []ports.Question) {
	for id, withdraw := range r.asking {
		if !slices.ContainsFunc(open, func(q ports.Question) bool { return q.ID == id }) {
			withdraw()
			delete(r.asking, id)
		}
	}
	for _, question := range open {
		if r.asking[question.ID] == nil && !withJudge(question) {
			asked, withdraw := context.WithCancel(ctx)
			r.asking[question.ID] = withdraw
			go r.ask(asked, question)
		}
	}
}

// From gives questions the name of whoever asks them.
func From(name string, questions []ports.Question) []ports.Question {
	questions = slices.Clone(questions)
	for i := range questions {
		questions[i].Agent = name
	}
	return questions
}

func withJudge(question ports.Question) bool {
	approval := question.Approval
	return approval != nil && (approval.Review == ports.ReviewPending || approval.Review == ports.ReviewPassed)
}

func (r *Relay) ask(ctx context.Context, question ports.Question) {
	var answer ports.Answer // declines
	if receipt, err := r.lead.Do(ctx, ports.Relay{Question: question}); err == nil {
		if answer, err = receipt.Relayed(ctx); err != nil && (ctx.Err() != nil || !question.Deadline.IsZero()) {
			return // it closes by itself
		}
	}
	answer.QuestionID = question.ID
	r.answer(answer)
}
