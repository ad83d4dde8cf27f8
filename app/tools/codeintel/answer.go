package codeintel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/lsp"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	maxRows    = 200
	lineChars  = 160
	hoverBytes = 4000
	// searchCap is where gopls stops listing symbols, without saying so.
	searchCap = 100
)

// listing is places with a line of text each.
type listing struct {
	rows            []string
	locations       []ports.Location
	total, withheld int
	notes           []string
}

func (l *listing) add(r *request, place ports.CodePlace, text func() string) {
	if r.withheld(place.Path) {
		l.withheld++
		return
	}
	if l.total++; l.total <= maxRows {
		l.rows = append(l.rows, fmt.Sprintf("%s:%d: %s", r.client.Name(place.Path), place.Line+1, text()))
		l.locations = append(l.locations, ports.Location{Path: place.Path, Line: place.Line + 1})
	}
}

// quote lists places with their source lines, once for each line.
func (l *listing) quote(ctx context.Context, a asking, places []ports.CodePlace) {
	places = slices.SortedFunc(slices.Values(places), lsp.ComparePlaces)
	places = slices.CompactFunc(places, func(a, b ports.CodePlace) bool { return a.Path == b.Path && a.Line == b.Line })
	var path string
	var lines []string
	for _, place := range places {
		l.add(a.request, place, func() string {
			if place.Path != path {
				text, _ := a.Read(ctx, place.Path) // the place is worth having without its line
				path, lines = place.Path, lsp.Lines(text)
			}
			return clip.Line(strings.ToValidUTF8(lsp.Line(lines, place.Line), "\uFFFD"), lineChars)
		})
	}
}

func (l *listing) output(noun string) ports.Output {
	summary := ports.Counted(l.total, noun)
	lines := append([]string{summary}, l.rows...)
	if l.total > len(l.rows) {
		lines = append(lines, fmt.Sprintf("[Only the first %d are listed.]", len(l.rows)))
	}
	if l.withheld > 0 {
		lines = append(lines, fmt.Sprintf("[%d more in files that you may not read.]", l.withheld))
	}
	return ports.Output{
		Text: strings.Join(append(lines, l.notes...), "\n"),
		View: ports.View{Locations: &ports.LocationsView{Summary: summary, Locations: l.locations}},
	}
}

func (r *request) answer(ctx context.Context) (ports.Output, error) {
	if r.Action == "symbols" {
		return r.symbols(ctx)
	}
	targets, notes, err := r.resolve(ctx)
	if err != nil {
		return ports.Output{}, err
	}
	if r.Action == "definition" {
		return r.definitions(ctx, targets, notes)
	}
	t, err := r.only(ctx, targets)
	if err != nil {
		return ports.Output{}, err
	}
	work := asking.references
	if r.Action == "hover" {
		work = asking.hover
	}
	var output ports.Output
	if err := r.ask(ctx, t.server, func(ctx context.Context, a asking) (err error) {
		output, err = work(a, ctx, t)
		return err
	}); err != nil {
		return ports.Output{}, err
	}
	output.Text = strings.Join(append([]string{output.Text}, notes...), "\n")
	return output, nil
}

func (r *request) definitions(ctx context.Context, targets []target, notes []string) (ports.Output, error) {
	found := listing{notes: notes}
	for _, t := range targets {
		if len(t.defined) == 0 {
			t.defined = []ports.CodePlace{t.at}
		}
		err := r.ask(ctx, t.server, func(ctx context.Context, a asking) error {
			found.quote(ctx, a, t.defined)
			return nil
		})
		if err != nil {
			return ports.Output{}, err
		}
	}
	return found.output("definition"), nil
}

// only refuses to choose among several symbols, or one that a withheld file defines.
func (r *request) only(ctx context.Context, targets []target) (target, error) {
	if len(targets) > 1 {
		choices, err := r.definitions(ctx, targets, nil)
		return target{}, cmp.Or(err, fmt.Errorf(
			"%s names more than one symbol. Give the path and line of one of these %s", r.Name, choices.Text))
	}
	hidden := func(place ports.CodePlace) bool { return r.withheld(place.Path) }
	if r.Action != "references" && slices.ContainsFunc(targets[0].defined, hidden) {
		return target{}, fmt.Errorf("%s is defined in a file that is withheld by a deny rule or as a secret", r.Name)
	}
	return targets[0], nil
}

func (a asking) references(ctx context.Context, t target) (ports.Output, error) {
	if err := a.Open(ctx, t.at.Path); err != nil {
		return ports.Output{}, err
	}
	places, err := a.References(ctx, t.at)
	if err != nil {
		return ports.Output{}, err
	}
	var found listing
	found.quote(ctx, a, places)
	found.notes = a.otherMentions(ctx, func(path string, _ int) bool {
		return slices.ContainsFunc(places, func(place ports.CodePlace) bool { return place.Path == path })
	})
	return found.output("reference"), nil
}

// otherMentions names the places that have the word and that the server's answer
// does not cover, since a server leaves out the code that it does not build.
func (a asking) otherMentions(ctx context.Context, covered func(path string, line int) bool) []string {
	const named = 8
	found, err := a.Mentions(ctx, a.word(), maxMentions, a.withheld)
	var places []string
	for _, file := range found.Files {
		at := slices.IndexFunc(file.Lines, func(line ports.FoundLine) bool { return !covered(file.Path, line.Number) })
		if at >= 0 {
			places = append(places, fmt.Sprintf("%s:%d", a.client.Name(file.Path), file.Lines[at].Number))
		}
	}
	if len(places) > named || found.More || err != nil {
		places = append(places[:min(len(places), named)], "perhaps more (use grep)")
	}
	if len(places) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("[This may be partial. The word %s is also in: %s. That may be another symbol, "+
		"a comment, a string, or code that the server does not cover.]", a.word(), strings.Join(places, ", "))}
}

func (a asking) hover(ctx context.Context, t target) (ports.Output, error) {
	if err := a.Open(ctx, t.at.Path); err != nil {
		return ports.Output{}, err
	}
	text, err := a.Hover(ctx, t.at)
	if text == "" {
		return ports.Output{}, cmp.Or(err, errors.New("the server has nothing to say of it; try definition"))
	}
	if text = a.Redact(ctx, termtext.Plain(text), a.withheld); len(text) > hoverBytes {
		text = clip.Head(text, hoverBytes) + "\n[The rest is left out.]"
	}
	return ports.Output{Text: text}, nil
}

func (r *request) symbols(ctx context.Context) (ports.Output, error) {
	var found listing
	notes, err := r.onEachServer(ctx, func(ctx context.Context, a asking) error {
		symbols, err := a.findSymbols(ctx)
		if r.file == "" && len(symbols) >= searchCap {
			found.notes = append(found.notes, "[The server may have left some out; use a longer name.]")
		}
		for _, s := range symbols {
			if len(r.parts) == 0 || strings.Contains(strings.ToLower(s.Name), strings.ToLower(r.word())) {
				found.add(r, s.CodePlace, func() string { return s.Kind + " " + clip.Line(s.Name, lineChars) })
			}
		}
		return err
	})
	if err != nil {
		return ports.Output{}, err
	}
	found.notes = append(found.notes, notes...)
	return found.output("symbol"), nil
}

func (a asking) findSymbols(ctx context.Context) ([]ports.Symbol, error) {
	if a.file == "" {
		if err := a.OpenHolders(ctx, a.word()); err != nil {
			return nil, err
		}
		return a.Symbols(ctx, a.word())
	}
	_, unreadable := a.Read(ctx, a.file)
	if err := cmp.Or(unreadable, a.Open(ctx, a.file)); err != nil {
		return nil, err
	}
	outline, err := a.Outline(ctx, a.file)
	slices.SortStableFunc(outline, func(x, y ports.Symbol) int { return lsp.ComparePlaces(x.CodePlace, y.CodePlace) })
	return outline, err
}
