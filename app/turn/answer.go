package turn

import (
	"context"
	"fmt"
	"strings"

	"icode/domain/slips"
	"icode/ports"
)

// maxLapses is how many replies running may hold neither a call nor an answer.
const maxLapses = 3

// lapse is a way in which a reply is neither a call nor an answer.
type lapse struct {
	what   string // the model did, for people
	advice string // for people
	notice string // for the model
}

// answer takes a reply without calls as the answer, and reports whether the turn goes on all the same.
func (t *turn) answer(ctx context.Context, reply *ports.Reply, lastStep bool) (more bool, err error) {
	if lapse, found := t.lapseIn(reply); found {
		return true, t.askAgain(lapse)
	}
	t.lapses, t.end.Answer = 0, reply.Text()
	if reply.Stop == ports.StopLength {
		t.journal.Emit(ports.Warnf("output_limit",
			"The answer was cut off at the output limit. Ask for the rest, "+
				"or raise max_output_tokens (now %d) in the model profile.",
			t.Profile.MaxOutputTokens))
	}
	if more, err = t.Arrivals(ctx); more || err != nil {
		return more, err
	}
	if more, err = t.Review(ctx, t.end.Answer); more || err != nil {
		return more, err
	}
	if !lastStep {
		if more, err = t.remindOfTodos(); more || err != nil {
			return more, err
		}
	}
	if t.Verify == nil {
		return false, nil
	}
	return t.Verify(ctx, t.end.Answer)
}

func (t *turn) lapseIn(reply *ports.Reply) (lapse, bool) {
	text := strings.TrimSpace(reply.Text())
	asText := slips.EndsInCall(text, t.Gate.Names())
	switch {
	case (text == "" || asText) && reply.Stop == ports.StopLength:
		return lapse{
			what: "reached the output limit before it had answered or made a call",
			advice: fmt.Sprintf("Raise max_output_tokens (now %d) in the model profile, or lower the effort.",
				t.Profile.MaxOutputTokens),
			notice: "Your reply was cut off at the output limit, and nothing ran. Keep the next one short.",
		}, true
	case text == "":
		return lapse{
			what:   "gave an empty reply",
			advice: "Continue the session, or try another model.",
			notice: "Your reply was empty, or called a tool that does not exist.",
		}, true
	case asText:
		return lapse{
			what:   "wrote a tool call as text",
			advice: "Check that the server parses this model's tool calls, or try another model.",
			notice: "Your reply ended in a tool call written as text, so nothing ran.",
		}, true
	}
	return lapse{}, false
}

func (t *turn) askAgain(l lapse) error {
	t.lapses++
	if t.lapses == maxLapses {
		return ports.Errorf(ports.CodeNoAnswer, "No answer in %d tries: the model %s. %s", maxLapses, l.what, l.advice)
	}
	t.journal.Emit(ports.Warnf("asked_again", "The model %s, so it is asked again.", l.what))
	return t.notice(l.notice + " " + t.waysOn())
}

// waysOn names the tools, since Ollama drops a call to an invented one and the model never learns why.
func (t *turn) waysOn() string {
	var names []string
	for _, spec := range t.Gate.Specs() {
		names = append(names, spec.Name)
	}
	if len(names) == 0 {
		return "Answer in plain words."
	}
	return "If the task is done, answer in plain words. If not, go on with a real call to one of these tools: " +
		strings.Join(names, ", ") + "."
}

// remindOfTodos sends the model back, once, to what it has left open on the list that it wrote in this turn.
func (t *turn) remindOfTodos() (more bool, err error) {
	open := len(t.todos.Todos) - t.todos.Completed()
	if !t.RemindOfTodos || open == 0 {
		return false, nil
	}
	t.RemindOfTodos = false
	return true, t.notice(fmt.Sprintf(
		"Your todo list has %s open, and nobody is there to tell you to go on. "+
			"Finish what you can. Then give your whole answer again, with what is left and why.",
		ports.Counted(open, "item")))
}
