// Package message is the send_message tool, with which a persona whose plain text
// reaches nobody speaks to the user, its room or another persona's Bot.
package message

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"icode/app/bot"
	"icode/app/room"
	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/thread"
	"icode/ports"
)

const (
	description     = "Send a message. Nobody reads your plain text: only this reaches anyone. "
	handoffsAllowed = "To @id of another persona, it hands work over to that one, which does not report back."
	roomListens     = "It goes to your room."
)

// Deps is what the tool is made from.
type Deps struct {
	Persona   ports.Persona
	Sender    func() ports.Sender
	Bots      *bot.Bots
	Rooms     *room.Rooms
	Workspace tools.Workspace
	// ExtraDirs is the other folders of the session.
	ExtraDirs []string
	Files     ports.Files
	Spiller   ports.Spiller
}

type arguments struct {
	Text        string       `json:"text"`
	To          string       `json:"to,omitempty" jsonschema:"user, or @id"`
	ReplyTo     string       `json:"reply_to,omitempty" jsonschema:"A message's id"`
	Attachments []attachment `json:"attachments,omitempty"`
}

type result struct {
	ID          string       `json:"message_id"`
	DeliveredTo string       `json:"delivered_to"`
	Sender      string       `json:"sender"`
	Attachments []attachment `json:"attachments,omitempty"`
	Handoff     string       `json:"handoff,omitempty"`
}

// New returns the tool.
func New(d Deps) ports.Tool {
	spec := ports.ToolSpec{Name: "send_message", Kind: ports.KindMessage, Description: description + handoffsAllowed}
	if d.Persona.Room != "" {
		spec.Description = description + roomListens
	}
	return tools.Define(spec, arguments{To: "user"}, d.prepare)
}

// sending is a checked call.
type sending struct {
	Deps
	arguments
	callID string
	// target is the persona of a handoff.
	target ports.Persona
}

func (d Deps) prepare(_ context.Context, args arguments) (ports.Plan, error) {
	if err := thread.CheckText("text", args.Text, thread.MaxBotText); err != nil {
		return ports.Plan{}, err
	}
	s := &sending{Deps: d, arguments: args}
	if err := s.address(); err != nil {
		return ports.Plan{}, err
	}
	effects, err := s.checkAttachments()
	subject := clip.Line(args.Text, 80)
	if s.To != "" {
		subject = "@" + s.To + " · " + subject
	}
	return ports.Plan{
		Title:    ports.Title{Verb: "message", Subject: subject},
		Effects:  append(effects, ports.Effect{Kind: ports.EffectSession}),
		Identify: func(id string) { s.callID = id },
		Run:      s.run,
	}, err
}

// address leaves To empty for the user, and else without its @.
func (s *sending) address() (err error) {
	to := strings.TrimSpace(s.To)
	s.To = strings.TrimPrefix(to, "@")
	if strings.EqualFold(to, "user") {
		s.To = ""
	}
	if s.To == "" || s.Persona.Room != "" {
		return nil
	}
	if s.target, err = s.Bots.Find(s.To); err == nil && s.target.ID == s.Persona.ID {
		return errors.New("you cannot hand work over to yourself")
	}
	return err
}

func (s *sending) run(ctx context.Context, _ func(string)) (ports.Output, error) {
	copies, err := s.copyAttachments(ctx)
	if err != nil {
		return ports.Output{}, err
	}
	view := ports.MessageView{Text: s.Text}
	for _, copied := range copies {
		view.Text += fmt.Sprintf("\n\nAttached: %s (%s)", copied.Title, copied.Path)
	}
	sent := result{ID: s.callID, DeliveredTo: "user", Sender: "@" + s.Persona.ID, Attachments: copies}
	switch {
	case s.Persona.Room != "":
		sent.DeliveredTo = "room " + s.Persona.Room
		sent.ID, err = s.speak(view.Text)
	case s.To != "":
		view.To, sent.DeliveredTo = s.target.Name, "@"+s.target.ID
		sent.ID, sent.Handoff, err = s.handOff(ctx, view.Text)
	}
	if err != nil {
		return ports.Output{}, err
	}
	text, err := json.Marshal(sent)
	return ports.Output{Text: string(text), View: ports.View{Message: &view}}, err
}

// speak makes a mention of an addressee, since all of a room reads every message.
func (s *sending) speak(text string) (id string, err error) {
	if mention := "@" + s.To; s.To != "" && !strings.Contains(strings.ToLower(text), strings.ToLower(mention)) {
		text = mention + " " + text
	}
	replyTo, err := strconv.Atoi(cmp.Or(strings.Trim(s.ReplyTo, "[] "), "0"))
	if err != nil || replyTo < 0 {
		return "", fmt.Errorf("reply_to must be the number of a message in the room, not %.40q", s.ReplyTo)
	}
	seq, err := s.Rooms.Speak(s.Persona.Room, s.Sender(), text, replyTo)
	return strconv.Itoa(seq), err
}

func (s *sending) handOff(ctx context.Context, text string) (id, outcome string, err error) {
	if s.ReplyTo != "" {
		text = "In reply to " + clip.Line(s.ReplyTo, 80) + ":\n" + text
	}
	receipt, err := s.Bots.HandOff(ctx, s.Sender(), s.Persona, s.target, text)
	switch {
	case receipt.Repeat:
		return receipt.ID, "sent before, and not again", err
	case receipt.Delivered:
		return receipt.ID, "delivered", err
	}
	return receipt.ID, "stored", err
}
