package agent

import (
	"context"
	"slices"
	"strings"

	"icode/app/tools/message"
	"icode/domain/thread"
	"icode/ports"
)

const nothingSent = "Nobody has read that: plain text reaches no one. Say it with send_message, " +
	"or end your turn if you have nothing to say."

func (t *toolbox) messageDeps() message.Deps {
	w := t.workspace
	return message.Deps{
		Persona: t.Persona, Sender: t.sender, Bots: w.Messaging.Bots, Rooms: w.Messaging.Rooms,
		Workspace: t.folders(), ExtraDirs: t.Project.ExtraDirs, Files: w.Files, Spiller: t.kit.Host,
	}
}

// sender is the main session with the rights of this agent. What only its profile or its
// sandbox keeps it from doing, another session would be free to do, so these narrow its mode.
func (t *toolbox) sender() ports.Sender {
	kit := t.kit
	for kit.caller != nil {
		kit = kit.caller.kit
	}
	mode, cause := kit.Host.Mode(), kit.Host.Cause()
	if t.guards.approver.Policy.ReadOnly {
		mode = ports.ModePlan
	} else if t.guards.box != nil {
		mode = mode.Narrower(ports.ModeManual)
	}
	cause.Rights = cause.Intersect(thread.RightsOf(mode, t.Project.Dir))
	return ports.Sender{
		Session: kit.ID, Dir: t.Project.Dir, Cause: cause, Payers: t.kit.Budget.Allowances(),
		Attended: kit.Options.Attended && t.workspace.Messaging.Shown,
	}
}

// speaksByMessage reports whether only what the agent sends with a tool reaches anyone.
func (a *Agent) speaksByMessage() bool {
	return a.Persona.Delivery == ports.DeliverMessage && a.gate.Spec("send_message").Kind == ports.KindMessage
}

// sent lists the messages that the agent has sent in a turn.
func (r *run) sent(turn int) (messages []ports.MessageView) {
	for _, item := range r.kit.Host.Items() {
		if item.Turn == turn && item.Result != nil && item.Result.View.Message != nil {
			messages = append(messages, *item.Result.View.Message)
		}
	}
	return messages
}

// remindingToSend adds to a review: a turn that a person waits on goes back once if it ends in text and sent nothing.
func (r *run) remindingToSend(input Input, review reviewer) reviewer {
	due := input.Message != nil && (input.Message.From == "" || r.Persona.Room != "")
	return func(ctx context.Context, answer string) (bool, error) {
		if more, err := review(ctx, answer); more || err != nil {
			return more, err
		}
		if !due || strings.TrimSpace(answer) == "" || len(r.sent(input.Turn)) > 0 {
			return false, nil
		}
		due = false
		return true, r.notify(ports.Notice{Text: nothingSent})
	}
}

type reviewer = func(ctx context.Context, answer string) (bool, error)

// sentToUser is the answer of a turn of an agent that speaks by message.
func (r *run) sentToUser(turn int) string {
	var texts []string
	for _, message := range slices.DeleteFunc(r.sent(turn), func(m ports.MessageView) bool { return m.To != "" }) {
		texts = append(texts, message.Text)
	}
	return strings.Join(texts, "\n\n")
}
