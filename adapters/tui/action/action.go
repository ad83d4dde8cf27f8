// Package action is the one table of what a user can ask of the terminal UI. It
// feeds key handling, slash commands and their completion, the footer and /man.
package action

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// Action is one thing to ask for, by a key, a slash command or both.
type Action struct {
	// Name is the slash command without its slash, if there is one.
	Name    string
	Aliases []string
	// ID names an action that is no slash command in the user's file of keys.
	ID string
	// Cedes lists those of its names that a user's own command or skill keeps.
	Cedes []string
	Usage string // its arguments, such as "[title]"
	Keys  []string
	// CedesKeys leaves a key to another action that the user's file gives it to, with no complaint.
	CedesKeys bool
	// Yields lets the focused widget have the keys first.
	Yields bool

	Help ui.Msg
	// More goes on from Help in /man.
	More ui.Msg
	// Footer, if set, puts the first key in the footer under this label.
	Footer ui.Msg
	// Spare orders the keys that leave a narrow footer, the highest first. At 0 the key stays.
	Spare int

	// Arguments offers values for completion.
	Arguments func() []Argument
	// Sessionless lets a command that all front ends share run while no session is open.
	Sessionless bool
	// Shared says that Run only passes it on to the table that all front ends share.
	Shared bool
	// Disabled says why the action cannot run now, or "".
	Disabled func() ui.Msg
	Run      func(argument string)
}

// Argument is a value on offer.
type Argument struct {
	Value string
	Help  ui.Msg
}

// WhyNot says why the action cannot run now, or "".
func (a Action) WhyNot() ui.Msg {
	if a.Disabled == nil {
		return ""
	}
	return a.Disabled()
}

// Try runs the action, or tells the user why it cannot.
func (a Action) Try(env ui.Env, argument string) bool {
	if why := a.WhyNot(); why != "" {
		env.Toast(ui.Caution, env.T(why))
		return false
	}
	a.Run(argument)
	return true
}

// Table is a list of actions, in the order in which they are offered.
type Table []Action

// ForKey finds the action of a key.
func (t Table) ForKey(name string) (Action, bool) {
	return t.find(func(a Action) bool { return slices.Contains(a.Keys, name) })
}

// Named finds a command by its name or an alias, in any case.
func (t Table) Named(name string) (Action, bool) {
	name = strings.ToLower(name)
	return t.find(func(a Action) bool { return name != "" && (a.Name == name || slices.Contains(a.Aliases, name)) })
}

func (t Table) find(match func(Action) bool) (Action, bool) {
	if i := slices.IndexFunc(t, match); i >= 0 {
		return t[i], true
	}
	return Action{}, false
}

// Names lists the commands.
func (t Table) Names() (names []string) {
	for _, a := range t {
		if a.Name != "" {
			names = append(names, a.Name)
		}
	}
	return names
}

// Footer lists the actions that the footer offers now: function keys by number, then the rest.
func (t Table) Footer() (offered Table) {
	for _, a := range t {
		if a.Footer != "" && len(a.Keys) > 0 && a.WhyNot() == "" {
			offered = append(offered, a)
		}
	}
	place := func(a Action) int {
		if number, err := strconv.Atoi(strings.TrimPrefix(a.Keys[0], "f")); err == nil {
			return number
		}
		return math.MaxInt
	}
	slices.SortStableFunc(offered, func(a, b Action) int { return cmp.Compare(place(a), place(b)) })
	return offered
}

// SayUnknown tells the user that there is no such command, and which one comes nearest.
func (t Table) SayUnknown(env ui.Env, name string) {
	text := env.T("There is no command /%.40s. /man lists them.", name)
	if near := ports.Nearest(name, t.Names()); near != "" {
		text = env.T("There is no command /%.40s. Did you mean /%s?", name, near)
	}
	env.Toast(ui.Caution, text)
}

// Plain makes a Run of a function that takes no argument.
func Plain(run func()) func(string) { return func(string) { run() } }

// Unless makes a Disabled that gives a reason while something is not possible.
func Unless(possible func() bool, why ui.Msg) func() ui.Msg {
	return func() ui.Msg {
		if possible() {
			return ""
		}
		return why
	}
}
