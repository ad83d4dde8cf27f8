package composer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sahilm/fuzzy"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/ports"
)

const maxPaths = 100

// completer decides which pop-up is open and what it offers, and writes a choice into the draft.
type completer struct {
	env    ui.Env
	deps   Deps
	editor *editor.Editor

	inShell      func() bool
	replaceDraft func(text string) // also leaves shell mode and the walk through the history
	submit       func()

	popup *popup // nil if none is open
}

// show opens a pop-up, or keeps the one that is open on that topic, and reports which.
func (c *completer) show(topic topic, title string) (opened bool) {
	if c.popup != nil && c.popup.topic == topic {
		return false
	}
	c.closePopup()
	c.popup = &popup{env: c.env, topic: topic, title: title}
	c.popup.closed, c.popup.close = context.WithCancel(context.Background())
	return true
}

func (c *completer) closePopup() {
	if c.popup != nil {
		c.popup.close()
		c.popup = nil
	}
}

// searchHistory opens a pop-up that has a field of its own, and so leaves the draft as it is.
func (c *completer) searchHistory(search func(context.Context, string) listing) {
	c.show(history, c.env.T("Prompt history"))
	c.popup.filter = editor.New(c.env, editor.Options{Placeholder: c.env.T("Type to search")})
	c.popup.search = search
	c.popup.ask("")
}

func opensPopup(typed string) bool { return len(typed) == 1 && strings.Contains("/@#$", typed) }

// suggest opens, updates or closes the pop-up to suit the text before the caret.
func (c *completer) suggest() {
	text, whole := c.editor.Before()
	word, argument, spaced := strings.Cut(text, " ")
	opening := whole && text != "" && !strings.Contains(text, "\n") && c.editor.AtEnd()
	command, isCommand := c.deps.command(word)
	typed, mentioned := mention(text)
	switch {
	case c.inShell():
		c.closePopup()
	case opening && !spaced && word[0] == '/' && !strings.Contains(word[1:], "/"):
		c.suggestCommands(word[1:])
	case opening && isCommand && command.Arguments != nil:
		c.suggestArguments(command, argument)
	case opening && !spaced && word[0] == '#' && c.deps.Agents.List != nil:
		c.suggestPicks(agents, c.env.T("Agents"), c.deps.Agents, word[1:])
	case opening && !spaced && word[0] == '$' && c.deps.Models.List != nil:
		c.suggestPicks(models, c.env.T("Models"), c.deps.Models, word[1:])
	case mentioned && c.deps.Files != nil:
		c.suggestFiles(typed)
	default:
		c.closePopup()
	}
}

func (c *completer) suggestCommands(query string) {
	var choices []choice
	for _, command := range rank(c.deps.commands(), query, func(c Command) []string { return append([]string{c.Name}, c.Aliases...) }) {
		choices = append(choices, choice{
			label: "/" + command.Name, detail: cmp.Or(command.Disabled, command.Help), disabled: command.Disabled != "",
			take: func(enter bool) {
				c.editor.SetText("/" + command.Name + " ")
				c.sendOrSuggest(enter && command.Arguments == nil && command.startsWith(query))
			},
		})
	}
	var skills []Item
	if c.deps.Skills != nil {
		skills = c.deps.Skills()
	}
	ranked := rank(skills, query, itemNames)
	saved := slices.DeleteFunc(slices.Clone(ranked), func(item Item) bool { return !item.Saved })
	for _, skill := range append(saved, slices.DeleteFunc(slices.Clone(ranked), func(item Item) bool { return item.Saved })...) {
		group := c.env.T("Loaded Skills")
		if skill.Saved {
			group = c.env.T("Prompt Commands")
		}
		if c.deps.isCommand("/" + skill.Name) {
			continue
		}
		choices = append(choices, choice{label: "/" + skill.Name, detail: skill.Detail, group: group, take: func(bool) {
			c.replaceDraft("/" + skill.Name + " ")
		}})
	}
	c.show(commands, c.env.T("Commands"))
	c.popup.list(listing{choices: choices})
	if !c.deps.isCommand("/" + query) {
		c.popup.selected = closest(choices, "/"+strings.ToLower(query))
	}
}

// startsWith tells the start of a name from a slip of the fingers, which must not run a command unseen.
func (c Command) startsWith(typed string) bool {
	return slices.ContainsFunc(append([]string{c.Name}, c.Aliases...), func(name string) bool {
		return strings.HasPrefix(name, strings.ToLower(typed))
	})
}

// closest lets a skill that was spelled out beat a command that only resembles it.
func closest(choices []choice, typed string) int {
	if exact := slices.IndexFunc(choices, func(c choice) bool { return c.label == typed }); exact >= 0 {
		return exact
	}
	return max(0, slices.IndexFunc(choices, func(c choice) bool { return strings.HasPrefix(c.label, typed) }))
}

func (c *completer) suggestArguments(command Command, query string) {
	var choices []choice
	if query == "" { // so that a second Enter never picks an argument unseen
		choices = append(choices, choice{label: "/" + command.Name, detail: command.Help, take: func(enter bool) { c.sendOrSuggest(enter) }})
	}
	for _, item := range rank(command.Arguments(), query, itemNames) {
		choices = append(choices, choice{label: item.Name, detail: item.Detail, take: func(enter bool) {
			c.editor.SetText("/" + command.Name + " " + item.Name)
			c.sendOrSuggest(enter)
		}})
	}
	c.show(arguments, "/"+command.Name)
	c.popup.list(listing{choices: choices})
}

func (c *completer) sendOrSuggest(send bool) {
	if send {
		c.submit()
	} else {
		c.suggest()
	}
}

func (c *completer) suggestPicks(topic topic, title string, picker Picker, query string) {
	if c.show(topic, title) {
		more := c.popup.fetchMore(picker)
		c.popup.search = searchIn(picker.List, func(items []Item, query string) (found listing) {
			if fetched := more.Load(); fetched != nil {
				items = slices.Concat(items, *fetched)
			}
			for _, item := range rank(items, query, itemNames) {
				found.choices = append(found.choices, choice{label: item.Name, detail: item.Detail, take: func(bool) {
					c.replaceDraft("")
					picker.Pick(item)
				}})
			}
			return found
		})
	}
	c.popup.ask(query)
}

// fetchMore lists again once a picker's further items have come.
func (p *popup) fetchMore(picker Picker) *atomic.Pointer[[]Item] {
	more := new(atomic.Pointer[[]Item])
	if picker.More == nil {
		return more
	}
	fetch := picker.More()
	p.env.Go(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, p.close)()
		more.Store(new(fetch(p.closed)))
		return func() {
			if p.closed.Err() == nil && len(*more.Load()) > 0 {
				p.grown = true
				p.ask(p.query)
			}
		}
	})
	return more
}

func (c *completer) suggestFiles(typed string) {
	if c.show(files, c.env.T("Files")) {
		dir := c.deps.Dir()
		var resources []Item
		if c.deps.Resources != nil {
			resources = c.deps.Resources()
		}
		load := func(ctx context.Context) (ports.PathIndex, error) { return c.deps.Files.Index(ctx, dir) }
		c.popup.search = searchIn(load, func(index ports.PathIndex, query string) (found listing) {
			for _, path := range index.Match(query, maxPaths) {
				found.choices = append(found.choices, choice{label: path, take: func(enter bool) { c.completePath(path, enter) }})
			}
			found.choices = c.withResources(found.choices, resources, query)
			if index.Partial() {
				found.note = c.env.T("Only part of this large tree is listed. Type a folder's path to look inside it.")
			}
			return found
		})
	}
	c.popup.ask(strings.TrimPrefix(typed, `"`))
}

// completePath ends a mention, except that Tab on a folder goes into it.
func (c *completer) completePath(path string, enter bool) {
	text, _ := c.editor.Before()
	typed, _ := mention(text)
	if enter || !strings.HasSuffix(path, "/") {
		c.editor.Complete(len(typed), quote(path)+" ")
	} else {
		c.editor.Complete(len(typed), strings.TrimSuffix(quote(path), `"`))
	}
	c.suggest()
}

// searchIn makes a pop-up's search from something to load once and a way to match it.
func searchIn[T any](load func(context.Context) (T, error), match func(T, string) listing) func(context.Context, string) listing {
	var once sync.Once
	var loaded T
	var err error
	return func(ctx context.Context, query string) listing {
		if once.Do(func() { loaded, err = load(ctx) }); err != nil {
			return listing{note: err.Error()}
		}
		return match(loaded, query)
	}
}

func itemNames(item Item) []string { return []string{item.Name} }

// rank keeps the things with a name that is the query, starts with it, or holds
// its letters in order, in that order.
func rank[T any](all []T, query string, names func(T) []string) []T {
	var exact, prefixed, scattered []T
	query = strings.ToLower(query)
	for _, thing := range all {
		switch names := names(thing); {
		case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, query) }):
			exact = append(exact, thing)
		case slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), query) }):
			prefixed = append(prefixed, thing)
		case len(fuzzy.Find(query, names)) > 0:
			scattered = append(scattered, thing)
		}
	}
	return slices.Concat(exact, prefixed, scattered)
}
