package settings

import (
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// search is a query above the settings that match it, from every tab.
type search struct {
	query *widget.Input
	form  *widget.Form
}

func (s *search) Draw(c ui.Canvas)           { s.form.Draw(c) }
func (s *search) Height(width int) int       { return s.form.Height(width) }
func (s *search) Handle(input ui.Input) bool { return s.form.Handle(input) }
func (s *search) Focus(on bool)              { s.form.Focus(on) }

func (s *Screen) startSearch(words string) {
	if s.search != nil {
		s.search.form.MoveTo(s.search.query)
	}
	if s.rows == nil {
		s.early = append(s.early, ui.Key{Name: "ctrl+f"})
	}
	if s.rows == nil || s.search != nil {
		return
	}
	s.tabs.Focus(false)
	s.search = &search{query: widget.NewInput(s.env, "", editor.Options{Placeholder: s.env.T("Search all settings")})}
	s.search.query.SetText(words)
	s.search.query.Edited = s.find
	s.find(words)
	s.name()
}

func (s *Screen) endSearch() {
	s.search.Focus(false)
	s.search = nil
	s.tabs.Focus(true)
	s.name()
}

// find keeps the settings that have every word in their key, label, help or place.
func (s *Screen) find(query string) {
	blocks := []widget.Block{s.search.query}
	for _, tab := range s.layout {
		for _, group := range tab.Groups {
			heading := []widget.Block{widget.Blank(), s.heading(tab.Title, group.Title)}
			for _, field := range group.Fields {
				if s.matches(query, field.Key, field.Label, field.Help, group.Title) {
					blocks, heading = append(append(blocks, heading...), s.rows[field.Key].control), nil
				}
			}
		}
	}
	if len(blocks) == 1 {
		blocks = append(blocks, widget.Blank(), widget.Paragraph(theme.Muted, s.env.T("Nothing matches.")))
	}
	s.search.form = newForm(blocks)
	s.search.Focus(true)
}

func (s *Screen) matches(query string, texts ...string) bool {
	var all strings.Builder
	for _, text := range texts {
		all.WriteString(strings.ToLower(text + " " + s.env.T(ui.Msg(text)) + " "))
	}
	missing := func(word string) bool { return !strings.Contains(all.String(), word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), missing)
}
