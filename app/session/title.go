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

func (s *session) rename(ctx context.Context, title string) error {
	s.titler.stop()
	if strings.TrimSpace(title) != "" {
		s.setTitle(title, true)
	} else {
		s.binding.TitledAt = 0
		s.setTitle(s.firstPrompt(), false)
		s.autoTitle()
	}
	if s.log == nil {
		return nil
	}
	return s.save(ctx)
}

func (s *session) setTitle(text string, chosen bool) {
	limit := titleChars
	if chosen {
		limit = chosenTitleChars
	}
	s.record.Title, s.binding.TitleChosen, s.unsaved = clip.Line(text, limit), chosen, true
	s.feed.publish(s.info())
}

// retitleAfterRollback drops an automatic title with the last prompt, and restores it with an undo.
func (s *session) retitleAfterRollback(undone bool) {
	prompted := slices.ContainsFunc(s.conversation.items, func(item ports.Item) bool { return item.User != nil })
	switch dropped := s.binding.RolledBackTitle; {
	case s.binding.TitleChosen:
	case !prompted:
		s.binding.RolledBackTitle, s.binding.TitledAt = cmp.Or(s.record.Title, dropped), 0
		s.setTitle("", false)
	case s.record.Title == "" && undone && dropped != "":
		s.binding.RolledBackTitle = ""
		s.setTitle(dropped, false)
	case s.record.Title == "":
		s.setTitle(s.firstPrompt(), false)
	}
}

// untitleBlocked keeps a first prompt that a hook has blocked, perhaps for a secret, from staying as the title.
func (s *session) untitleBlocked(end ports.TurnEnded) {
	if end.Error != nil && end.Error.Code == ports.CodeHookBlocked && !s.binding.TitleChosen && s.firstPrompt() == "" {
		_ = s.rename(context.Background(), "") // the next turn saves again
	}
}

func (s *session) firstPrompt() string {
	for _, item := range s.conversation.items {
		if item.User != nil {
			return item.User.Text
		}
	}
	return ""
}
