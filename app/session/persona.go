package session

import (
	"cmp"

	"icode/domain/persona"
	"icode/domain/profile"
	"icode/ports"
)

// checkPersona keeps a conversation with one persona: it holds what that one remembers.
func (s *session) checkPersona(id string) error {
	if id == "" || id == cmp.Or(s.binding.Persona.ID, ports.NoPersona) || len(s.conversation.items) == 0 {
		return nil
	}
	return ports.Errorf(ports.CodeInvalidInput,
		"A conversation keeps the persona that it began with. Start a new session for another.")
}

// bindPersona keeps the session's own copy of its card, unless another persona or a
// rebuild is asked for. It returns the change with the card's agent, if the user has named none.
func (b *binder) bindPersona(change ports.Reconfigure) (_ ports.Reconfigure, err error) {
	bound := b.binding.Persona
	id := cmp.Or(change.Persona, bound.ID, ports.NoPersona)
	if id == cmp.Or(bound.ID, ports.NoPersona) && !change.Rebuild {
		return change, nil
	}
	var card ports.Persona
	if id != ports.NoPersona {
		if card, err = b.config.Personas().Load(id); err != nil {
			return change, err
		}
	}
	card.Room = cmp.Or(change.Room, bound.Room)
	if card.Room != "" {
		card.Delivery = ports.DeliverMessage
	}
	if change.Agent == "" && b.binding.AgentFile == "" && card.Profile != bound.Profile {
		change.Agent = card.Profile
	}
	b.binding.Persona, b.binding.System = card, ""
	return change, nil
}

// personaModel reports false if the persona names no model that there is.
func (b *binder) personaModel() (model ports.ModelProfile, found bool, err error) {
	card := b.binding.Persona
	if card.Model == "" {
		return model, false, nil
	}
	if model, err = b.config.Model(card.Model); isModelMissing(err) {
		b.warn("model_missing", "The model %q of the persona %s is not found, so it is ignored.", card.Model, card.ID)
		return model, false, nil
	}
	return model, true, err
}

// effortFor is the effort that the user has picked, or else the persona's.
func (b *binder) effortFor(model ports.ModelProfile) string {
	card := b.binding.Persona
	if b.binding.Effort != "" || card.Effort == "" {
		return b.binding.Effort
	}
	effort, err := profile.ChooseEffort(model, card.Effort)
	if err != nil {
		b.warn("effort_unsupported", "The thinking_effort of the persona %s is ignored. %v", card.ID, err)
	}
	return effort
}

func (s *session) personaInfo() ports.PersonaInfo {
	card := s.binding.Persona
	info := ports.PersonaInfo{ID: card.ID, Name: card.Name}
	if card.ID != "" && s.options.Attended && s.conversation.firstPrompt() == "" {
		info.Greeting = persona.Greeting(card, s.record.ID)
	}
	return info
}

// greetingNotice tells the model of its greeting once the user answers it. It is no
// reply, since most providers refuse a conversation that opens with one.
func (s *session) greetingNotice(message *ports.UserMessage) []ports.Notice {
	greeting := s.personaInfo().Greeting
	if greeting == "" || message == nil || message.From != "" {
		return nil
	}
	return []ports.Notice{{Text: "You opened this conversation by saying:\n" + greeting}}
}
