// Package bot keeps each persona's standing session, and passes handoffs to it.
package bot

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"icode/app/relay"
	"icode/app/thread"
	"icode/ports"
)

// Bots opens standing sessions through the hub.
type Bots struct {
	Courier  *thread.Courier
	Store    ports.BotStore
	Personas func() ports.Personas
	// Home is the folder in which each Bot with no home_workspace has its own.
	Home    string
	MakeDir func(path string) error
}

// Session gives the id of a persona's standing session. It makes one if there is none, with
// the surface and mode of like, and with its model unless the card has one.
func (b Bots) Session(ctx context.Context, card ports.Persona, like ports.OpenOptions) (string, error) {
	b.Courier.Listen() // for handoffs from other processes
	id, err := b.Store.BotSession(ctx, card.ID)
	if id != "" || err != nil {
		return id, err
	}
	options := ports.OpenOptions{Surface: like.Surface, Mode: like.Mode, Attended: like.Attended}
	options.Persona, options.Dir = card.ID, card.HomeWorkspace
	if card.Model == "" {
		options.Model = like.Model
	}
	if options.Dir == "" {
		options.Dir = filepath.Join(b.Home, card.ID)
		if err := b.MakeDir(options.Dir); err != nil {
			return "", ports.Errorf(ports.CodeStorage, "Cannot make the folder of the Bot %s: %w.", card.ID, err)
		}
	}
	session, err := b.Courier.Create(ctx, options, card.Name+" (Bot)")
	if err != nil {
		return "", err
	}
	made := session.State().Info.ID
	if id, err = b.Store.SetBotSession(ctx, card.ID, made); id != made { // another process was quicker
		b.Courier.Discard(ctx, session)
		return id, err
	}
	return id, session.Close()
}

func (b Bots) open(ctx context.Context, id string, like ports.OpenOptions) (ports.Session, error) {
	return b.Courier.Hub.Open(ctx, ports.OpenOptions{
		Resume: id, Surface: like.Surface, Mode: like.Mode, Attended: like.Attended,
	})
}

// Tell gives a Bot's session the user's message, for a front end that will show the session itself.
func (b Bots) Tell(ctx context.Context, id string, like ports.OpenOptions, text string) error {
	session, err := b.open(ctx, id, like)
	if err != nil {
		return err
	}
	_, err = session.Do(ctx, ports.Send{Text: text})
	return errors.Join(err, session.Close())
}

// Ask gives a Bot the user's message, and waits for the end of the turn. Its questions go to the person of lead.
func (b Bots) Ask(
	ctx context.Context, card ports.Persona, like ports.OpenOptions, lead ports.Session, text string,
) (string, error) {
	id, err := b.Session(ctx, card, like)
	if err != nil {
		return "", err
	}
	session, err := b.open(ctx, id, like)
	if err != nil {
		return "", err
	}
	_, events := session.Watch(context.WithoutCancel(ctx))
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	questions := relay.New(lead, func(answer ports.Answer) { _, _ = session.Do(ctx, answer) }) // one that has closed needs none
	showQuestions := func() { questions.Show(asking, relay.From(card.Name, session.State().Questions)) }
	showQuestions()
	follower := b.Courier.Hub.Follow(session, events, func(event ports.Event) {
		switch event := event.(type) {
		case ports.Warning:
			b.Courier.Warn(event)
		case ports.QuestionOpened, ports.QuestionClosed:
			showQuestions()
		default:
		}
	})
	wait, err := follower.Run(ctx, ports.Send{Text: text})
	if err != nil {
		return "", errors.Join(err, follower.Close())
	}
	end := wait()
	switch err := follower.Close(); {
	case end.Error != nil:
		return "", end.Error
	case end.Outcome == ports.TurnInterrupted:
		return "", context.Canceled
	default:
		return end.Answer, err
	}
}

// Find resolves what follows the @ of a handoff: a persona's id, or else its name.
func (b Bots) Find(name string) (ports.Persona, error) {
	cards, _ := b.Personas().List()
	var named []ports.Persona
	var ids []string
	for _, card := range cards {
		switch {
		case card.Archived:
			continue
		case strings.EqualFold(card.ID, name):
			return card, nil
		case strings.EqualFold(card.Name, name):
			named = append(named, card)
		}
		ids = append(ids, "@"+card.ID)
	}
	if len(named) != 1 {
		return ports.Persona{}, ports.Errorf(ports.CodePersonaNotFound,
			"%.80q names no single persona. Use user, or one of: %s.", name, strings.Join(ids, ", "))
	}
	return named[0], nil
}

// HandOff wakes one persona's Bot with a message from another persona. The same text
// for the same request of the user's is a retry, which is neither sent nor counted again.
func (b Bots) HandOff(
	ctx context.Context, from ports.Sender, speaker, to ports.Persona, text string,
) (thread.Receipt, error) {
	record, err := b.Courier.Store.Find(ctx, from.Session)
	if err != nil {
		return thread.Receipt{}, err
	}
	like := ports.OpenOptions{Surface: record.Surface, Mode: from.Mode, Attended: from.Attended}
	like.Model = b.Courier.ChosenModel(from.Session)
	id, err := b.Session(ctx, to, like)
	if err != nil {
		return thread.Receipt{}, err
	}
	return b.Courier.Post(ctx, from, from.Chain+"\n"+text, ports.InboxMessage{
		To: id, From: fmt.Sprintf("the persona @%s (%q)", speaker.ID, speaker.Name), Text: text, Handoff: true,
	})
}
