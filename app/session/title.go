package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/ports"
)

const (
	titleChars       = 60
	chosenTitleChars = 200
)

func (t *titler) rename(ctx context.Context, title string) error {
	s := t.session
	t.stop()
	if strings.TrimSpace(title) != "" {
		t.set(title, true)
	} else {
		s.binding.TitledAt = 0
		t.set(s.conversation.firstPrompt(), false)
		t.askIfDue()
	}
	if s.journal.log == nil {
		return nil
	}
	return s.journal.save(ctx)
}

func (t *titler) set(text string, chosen bool) {
	s := t.session
	limit := titleChars
	if chosen {
		limit = chosenTitleChars
	}
	s.record.Title, s.binding.TitleChosen, s.journal.unsaved = clip.Line(text, limit), chosen, true
	s.feed.publish(s.info())
}

// afterRollback drops an automatic title with the last prompt, and restores it with an undo.
func (t *titler) afterRollback(undone bool) {
	s := t.session
	prompted := slices.ContainsFunc(s.conversation.items, func(item ports.Item) bool { return item.User != nil })
	switch dropped := s.binding.RolledBackTitle; {
	case s.binding.TitleChosen:
	case !prompted:
		s.binding.RolledBackTitle, s.binding.TitledAt = cmp.Or(s.record.Title, dropped), 0
		t.set("", false)
	case s.record.Title == "" && undone && dropped != "":
		s.binding.RolledBackTitle = ""
		t.set(dropped, false)
	case s.record.Title == "":
		t.set(s.conversation.firstPrompt(), false)
	}
}

// dropIfBlocked keeps a first prompt that a hook has blocked, perhaps for a secret, from staying as the title.
func (t *titler) dropIfBlocked(end ports.TurnEnded) {
	blocked := end.Error != nil && end.Error.Code == ports.CodeHookBlocked
	if blocked && !t.session.binding.TitleChosen && t.session.conversation.firstPrompt() == "" {
		_ = t.rename(context.Background(), "") // the next turn saves again
	}
}
