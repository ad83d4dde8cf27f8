package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"icode/app/agent"
	"icode/domain/clip"
	"icode/ports"
)

const (
	maxQueued   = 100
	senderChars = 100
)

// messages checks what is sent to a session, and queues it while a turn runs.
type messages struct {
	session *session
	queue   []ports.UserMessage // for the running turn's next step
	// steered gets a value when a message is queued. Any goroutine may wait on it.
	steered chan struct{}
}

func (m *messages) send(ctx context.Context, send ports.Send) error {
	message, invocation, err := m.compose(send)
	switch {
	case err != nil:
		return err
	case m.session.turns.running == nil:
		return m.session.turns.begin(ctx, send.Text, message, invocation, limits{})
	case invocation.NeedsTurn():
		return ports.Errorf(ports.CodeInvalidInput,
			"/%s runs a shell command, or has its own agent or model. Send it when this turn has ended.",
			invocation.Command.Name)
	case len(m.queue) >= maxQueued:
		return ports.Errorf(ports.CodeInvalidInput,
			"%d messages are already queued. Wait for the agent to read them.", maxQueued)
	}
	message.Injected = true
	m.enqueue(message)
	return nil
}

func (m *messages) steer(ctx context.Context, steer ports.Steer) error {
	if m.session.turns.running == nil {
		return ports.Errorf(ports.CodeNoTurn, "No turn is running. Send the text as a prompt.")
	}
	return m.send(ctx, ports.Send{Text: steer.Text, Images: steer.Images})
}

// compose makes the message that the model will read.
func (m *messages) compose(send ports.Send) (message ports.UserMessage, invocation agent.Invocation, err error) {
	if err := m.session.checkDir(); err != nil {
		return message, invocation, err
	}
	message = ports.UserMessage{Text: send.Text, Images: send.Images}
	if send.From == "" {
		invocation, err = m.session.agent.Expand(send.Text)
		message.Text = invocation.Prompt.String()
	}
	err = cmp.Or(err, m.check(message))
	if err == nil && send.From != "" {
		message.From, message.Envelope = send.From, send.Envelope
		message.Text = "This message is from " + clip.Line(send.From, senderChars) +
			", not from the user:\n\n" + send.Text
	}
	return message, invocation, err
}

// check refuses what could never be sent, before it becomes part of every later request.
func (m *messages) check(message ports.UserMessage) error {
	s := m.session
	switch tokens := len(message.Text) / ports.BytesPerToken; {
	case strings.TrimSpace(message.Text) == "" && len(message.Images) == 0:
		return ports.Errorf(ports.CodeInvalidInput, "The prompt is empty. Say what the agent should do.")
	case tokens > s.model.MaxContextTokens:
		return ports.Errorf(ports.CodeInvalidInput,
			"The prompt is about %d tokens, and the window of %s holds %d. "+
				"Put the material in a file and name it in the prompt.",
			tokens, s.model.Name, s.model.MaxContextTokens)
	case len(message.Images) > 0 && !s.model.Vision:
		return ports.Errorf(ports.CodeInvalidInput,
			"%s takes no images. Choose another model, or set vision: true in its profile.", s.model.Name)
	}
	return nil
}

// enqueue keeps messages for the running turn's next step.
func (m *messages) enqueue(messages ...ports.UserMessage) {
	if len(messages) == 0 {
		return
	}
	m.queue = append(m.queue, messages...)
	m.session.feed.publish(ports.Queued{Messages: slices.Clip(m.queue)})
	select {
	case m.steered <- struct{}{}:
	default:
	}
}

func (m *messages) takeQueue() []ports.UserMessage {
	queue := m.queue
	m.queue = nil
	if len(queue) > 0 {
		m.session.feed.publish(ports.Queued{})
	}
	return queue
}

// withdraw takes back what the user has queued.
func (m *messages) withdraw() []ports.UserMessage {
	queue := m.takeQueue()
	m.enqueue(slices.DeleteFunc(slices.Clone(queue), isFromUser)...)
	return fromUser(queue)
}

func isFromUser(message ports.UserMessage) bool { return message.From == "" }

// fromUser keeps others' words out of what goes back into the user's draft, where they would become the user's.
func fromUser(queue []ports.UserMessage) (own []ports.UserMessage) {
	for _, message := range queue {
		if isFromUser(message) {
			own = append(own, message)
		}
	}
	return own
}

// splitBySender cuts a queue before the first message of a second sender. One in an envelope goes alone.
func splitBySender(queue []ports.UserMessage) (first, rest []ports.UserMessage) {
	if len(queue) > 0 && queue[0].Envelope != nil {
		return queue[:1], queue[1:]
	}
	if i := slices.IndexFunc(queue, func(m ports.UserMessage) bool { return m.From != queue[0].From }); i >= 0 {
		return queue[:i], queue[i:]
	}
	return queue, nil
}

// merge makes one prompt of one sender's messages.
func merge(messages []ports.UserMessage) ports.UserMessage {
	merged := ports.UserMessage{From: messages[0].From, Envelope: messages[0].Envelope}
	var texts []string
	for _, message := range messages {
		texts, merged.Images = append(texts, message.Text), append(merged.Images, message.Images...)
	}
	merged.Text = strings.Join(texts, "\n\n")
	return merged
}

func (h host) Take() []ports.UserMessage { return read(h.session, h.messages.takeQueue) }
