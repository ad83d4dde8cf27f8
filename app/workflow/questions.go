package workflow

import (
	"context"
	"crypto/rand"
	"sync"

	"icode/domain/workflow"
	"icode/ports"
)

// answerer takes an answer to where its question came from.
type answerer func(context.Context, ports.Answer) error

// questions holds the open questions of a run's functions and agents, under ids that are unique in the run.
type questions struct {
	recorder *recorder

	mu   sync.Mutex
	open map[string]answerer
}

func (q *questions) answer(ctx context.Context, answer ports.Answer) error {
	q.mu.Lock()
	deliver := q.open[answer.QuestionID]
	q.mu.Unlock()
	if deliver == nil {
		return ports.Errorf(ports.CodeInvalidInput, "That question is no longer open.")
	}
	return deliver(ctx, answer)
}

func (q *questions) raise(activation string, question ports.Question, deliver answerer) {
	q.mu.Lock()
	q.open[question.ID] = deliver
	q.mu.Unlock()
	q.recorder.show(ports.WorkflowEvent{Activation: activation, Event: ports.QuestionOpened{Question: question}})
}

func (q *questions) withdraw(activation, id string) {
	q.mu.Lock()
	delete(q.open, id)
	q.mu.Unlock()
	q.recorder.show(ports.WorkflowEvent{Activation: activation, Event: ports.QuestionClosed{ID: id}})
}

// ask puts a function's form to the person. To decline it is to skip each of its questions.
func (q *questions) ask(ctx context.Context, task workflow.Task, form ports.Form) ([]ports.Choice, error) {
	answers := make(chan ports.Answer, 1)
	question := ports.Question{ID: rand.Text(), Agent: task.Node, Form: &form}
	q.raise(task.Activation, question, func(_ context.Context, answer ports.Answer) error {
		select {
		case answers <- answer:
		default: // the first answer stands
		}
		return nil
	})
	defer q.withdraw(task.Activation, question.ID)
	select {
	case answer := <-answers:
		choices := make([]ports.Choice, len(form.Fields))
		copy(choices, answer.Choices)
		return choices, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// relay passes on an event of an agent's session.
func (q *questions) relay(task workflow.Task, session ports.Session, event ports.Event) {
	switch event := event.(type) {
	case ports.QuestionOpened:
		question, own := event.Question, event.ID
		if question.Failure != nil { // a sub-agent's failure is for the node's agent to deal with
			_, _ = session.Do(context.Background(), ports.Answer{QuestionID: own})
			return
		}
		question.ID, question.Agent = task.Activation+"/"+own, task.Node
		q.raise(task.Activation, question, func(ctx context.Context, answer ports.Answer) error {
			answer.QuestionID = own
			_, err := session.Do(ctx, answer)
			return err
		})
	case ports.QuestionClosed:
		q.withdraw(task.Activation, task.Activation+"/"+event.ID)
	default:
		q.recorder.show(ports.WorkflowEvent{Activation: task.Activation, Event: event})
	}
}
