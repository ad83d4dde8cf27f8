// Package modeledit is the screen on which model profiles are made, changed, tried out and chosen.
package modeledit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/adapters/tui/workbench"
	"icode/domain/modelprofile"
	"icode/ports"
)

const otherServer = "http://localhost:8000/v1"

// Deps is what the screen works with.
type Deps struct {
	Profiles ports.ModelProfiles
	Probe    ports.ModelProbe
	// Current is the id of the profile to start at.
	Current string
	// Locked says why nothing may be changed now, or "".
	Locked func() ui.Msg
	// These hear of what was done. Deleted also gets the profile that is active now.
	Saved, Activated func(id string)
	Deleted          func(id, active string)
}

type values = map[ports.ModelKey]string

type screen struct {
	env   ui.Env
	deps  Deps
	bench *workbench.Bench

	services []ports.ModelService
	listed   []ports.ModelListing
	// draft has no Values while there is no profile to show.
	draft  ports.ModelDraft
	before values
	// headersShown holds until another profile is read.
	headersShown bool
}

// Open shows the screen.
func Open(env ui.Env, deps Deps) {
	s := &screen{env: env, deps: deps}
	s.bench = workbench.New(env, env.T("Models"), s, deps.Locked)
	s.bench.Open(deps.Current, 0)
}

func (s *screen) List() (items []workbench.Item, read workbench.Reader) {
	listed := s.deps.Profiles.List()
	for _, model := range listed {
		items = append(items, workbench.Item{ID: model.ID, Label: model.Name, Marked: model.Active})
	}
	return items, func(id string) (func(), error) { return s.read(listed, id) }
}

func (s *screen) read(listed []ports.ModelListing, id string) (take func(), err error) {
	services := s.deps.Probe.Services()
	var draft ports.ModelDraft
	if id != "" {
		draft, err = s.deps.Profiles.Read(id)
	}
	hasNoFile := func(model ports.ModelListing) bool { return model.ID == id && model.Path == "" }
	switch at := slices.IndexFunc(listed, hasNoFile); {
	case err != nil && at >= 0:
		draft, err = ports.ModelDraft{Values: fileless(listed[at].ModelProfile)}, nil
	case err != nil:
		draft = ports.ModelDraft{}
	}
	return func() {
		s.services, s.listed, s.headersShown = services, listed, false
		s.edit(draft)
	}, err
}

// fileless is the draft that would give a profile to a model named as provider/model-id.
func fileless(model ports.ModelProfile) values {
	return values{
		ports.ModelKeyName: model.Name, ports.ModelKeyProvider: string(model.Provider),
		ports.ModelKeyModelID: model.ModelID,
		ports.ModelKeyVision:  strconv.FormatBool(model.Vision),
	}
}

func (s *screen) edit(draft ports.ModelDraft) { s.draft, s.before = draft, maps.Clone(draft.Values) }

func (s *screen) changes() values {
	changed := maps.Clone(s.draft.Values)
	maps.DeleteFunc(changed, func(key ports.ModelKey, text string) bool { return text == s.before[key] })
	return changed
}

func (s *screen) Dirty() bool { return len(s.changes()) > 0 }

// pending is the draft for background work. Of a saved profile it holds only what
// was edited, so that a change made to the file meanwhile stays.
func (s *screen) pending() ports.ModelDraft {
	draft := s.draft
	if draft.Values = maps.Clone(draft.Values); draft.ID != "" {
		draft.Values = s.changes()
	}
	return draft
}

func (s *screen) Buttons() []widget.Button {
	env, unsaved := s.env, s.draft.ID == ""
	return []widget.Button{
		{Label: env.T("New"), Key: "n", Press: func() { s.bench.Leave(s.add) }},
		{Label: env.T("Clone"), Key: "c", Press: func() { s.bench.Leave(s.clone) }, Disabled: unsaved},
		{Label: env.T("Delete"), Key: "d", Press: s.remove, Disabled: unsaved},
		{Label: env.T("Activate"), Key: "a", Press: func() { s.bench.Leave(s.activate) }, Disabled: unsaved},
		{Label: env.T("Test"), Key: "t", Press: s.test, Disabled: s.draft.Values == nil},
	}
}

func (s *screen) hasModel() bool {
	named := strings.TrimSpace(s.draft.Values[ports.ModelKeyModelID]) != ""
	if !named {
		s.bench.Fail(errors.New(
			s.env.T("The profile needs a model. Type its id, or choose one from the server's list.")))
	}
	return named
}

func (s *screen) Save() {
	if s.draft.Values == nil || !s.hasModel() {
		return
	}
	draft := s.pending()
	write := func(ctx context.Context) (string, error) { return s.deps.Profiles.Save(ctx, draft) }
	s.bench.Write(write, func(id string) {
		s.bench.Say(s.env.T("Saved. It applies from the next request."))
		s.deps.Saved(id)
	})
}

func (s *screen) add() {
	var options []widget.Option
	for i, service := range s.services {
		label := cmp.Or(service.Label, s.env.T("Another server"))
		options = append(options, widget.Option{Value: strconv.Itoa(i), Label: label, Detail: service.URL})
	}
	title := s.env.T("Where does the model run?")
	widget.Pick(s.env, widget.Picking{Title: title, Options: options, Chosen: func(value string) {
		i, _ := strconv.Atoi(value) // it is one of those above
		s.edit(modelprofile.NewDraft(s.services[i], cmp.Or(s.services[i].URL, otherServer), ""))
		s.bench.Begin(s.env.T("New model"))
	}})
}

func (s *screen) clone() {
	draft := ports.ModelDraft{CopyOf: s.draft.ID, Values: maps.Clone(s.before)}
	name := s.env.T("%s copy", s.before[ports.ModelKeyName])
	draft.Values[ports.ModelKeyName] = workbench.FreeName(name, " ", func(name string) bool {
		return slices.ContainsFunc(s.listed, func(model ports.ModelListing) bool {
			return strings.EqualFold(model.Name, name)
		})
	})
	s.edit(draft)
	s.bench.Begin(draft.Values[ports.ModelKeyName])
}

func (s *screen) remove() {
	env, id, name := s.env, s.draft.ID, s.before[ports.ModelKeyName]
	remove := func(ctx context.Context) (active string, err error) {
		err = s.deps.Profiles.Delete(ctx, id)
		for _, model := range s.deps.Profiles.List() {
			if model.Active || active == "" {
				active = model.ID
			}
		}
		return active, err
	}
	widget.Confirm(env, widget.Confirmation{
		Title: env.T("Delete model"), Text: env.T("Delete the profile %s, with its key?", name),
		Action: env.T("Delete"), Risky: true,
		Confirmed: func() {
			s.bench.Write(remove, func(active string) {
				s.bench.Say(env.T("%s is deleted.", name))
				s.deps.Deleted(id, active)
			})
		},
	})
}

func (s *screen) activate() {
	id, name := s.draft.ID, s.before[ports.ModelKeyName]
	write := func(ctx context.Context) (string, error) { return id, s.deps.Profiles.Activate(ctx, id) }
	s.bench.Write(write, func(string) {
		s.bench.Say(s.env.T("%s is the active model.", name))
		s.deps.Activated(id)
	})
}
