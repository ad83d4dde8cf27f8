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

func (s *session) send(ctx context.Context, send ports.Send) error {
	message, invocation, err := s.compose(send)
	switch {
	case err != nil:
		return err
	case s.running == nil:
		return s.begin(ctx, send.Text, message, invocation, limits{})
	case invocation.NeedsTurn():
		return ports.Errorf(ports.CodeInvalidInput,
			"/%s runs a shell command, or has its own agent or model. Send it when this turn has ended.",
			invocation.Command.Name)
	case len(s.queue) >= maxQueued:
		return ports.Errorf(ports.CodeInvalidInput,
			"%d messages are already queued. Wait for the agent to read them.", maxQueued)
	}
	message.Injected = true
	s.enqueue(message)
	return nil
}

func (s *session) steer(ctx context.Context, steer ports.Steer) error {
	if s.running == nil {
		return ports.Errorf(ports.CodeNoTurn, "No turn is running. Send the text as a prompt.")
	}
	return s.send(ctx, ports.Send{Text: steer.Text, Images: steer.Images})
}

// compose makes the message that the model will read.
func (s *session) compose(send ports.Send) (message ports.UserMessage, invocation agent.Invocation, err error) {
	if err := s.checkDir(); err != nil {
		return message, invocation, err
	}
	message = ports.UserMessage{Text: send.Text, Images: send.Images}
	if send.From == "" {
		invocation, err = s.agent.Expand(send.Text)
		message.Text = invocation.Prompt.String()
	}
	if err = cmp.Or(err, s.checkMessage(message)); err == nil && send.From != "" {
		message.From = send.From
		message.Text = "This message is from " + clip.Line(send.From, senderChars) +
			", not from the user:\n\n" + send.Text
	}
	return message, invocation, err
}

func (s *session) checkDir() error {
	if info, err := s.workspace.Files.Stat(s.record.Dir); err != nil || !info.IsDir() {
		return ports.Errorf(ports.CodeWorkingDirMissing, "The working directory no longer exists: %s", s.record.Dir)
	}
	return nil
}

// checkMessage refuses what could never be sent, before it becomes part of every later request.
func (s *session) checkMessage(message ports.UserMessage) error {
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
func (s *session) enqueue(messages ...ports.UserMessage) {
	if len(messages) == 0 {
		return
	}
	s.queue = append(s.queue, messages...)
	s.feed.publish(ports.Queued{Messages: slices.Clip(s.queue)})
	select {
	case s.steered <- struct{}{}:
	default:
	}
}

func (s *session) takeQueue() []ports.UserMessage {
	queue := s.queue
	s.queue = nil
	if len(queue) > 0 {
		s.feed.publish(ports.Queued{})
	}
	return queue
}

// splitBySender cuts a queue before the first message of a second sender.
func splitBySender(queue []ports.UserMessage) (first, rest []ports.UserMessage) {
	if i := slices.IndexFunc(queue, func(m ports.UserMessage) bool { return m.From != queue[0].From }); i >= 0 {
		return queue[:i], queue[i:]
	}
	return queue, nil
}

// merge makes one prompt of one sender's messages.
func merge(messages []ports.UserMessage) ports.UserMessage {
	merged := ports.UserMessage{From: messages[0].From}
	var texts []string
	for _, message := range messages {
		texts, merged.Images = append(texts, message.Text), append(merged.Images, message.Images...)
	}
	merged.Text = strings.Join(texts, "\n\n")
	return merged
}

func (h host) Take() []ports.UserMessage { return read(h.session, h.takeQueue) }
