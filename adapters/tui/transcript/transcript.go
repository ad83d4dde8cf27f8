// Package transcript shows a conversation. Each kind of thing in it is a small
// block type. Only the blocks on screen are laid out, so a frame costs the same
// however long the conversation is.
package transcript

import (
	"slices"

	"icode/adapters/tui/highlight"
	"icode/adapters/tui/markdown"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Actions is what the transcript's buttons do.
type Actions struct {
	Retry, Skip func()
	// RetryKey and SkipKey, if set, name the keys that do the same.
	RetryKey, SkipKey string
	// RetryAgent and AbortAgent act on a sub-agent, by its id.
	RetryAgent, AbortAgent func(id string)
	AbortKey               string
	// OpenKey names the key that calls Browse.
	OpenKey string
}

// View is the scrolling conversation.
type View struct {
	env      ui.Env
	actions  Actions
	code     *highlight.Highlighter
	markdown *markdown.Renderer

	// entries only grows, and what is withdrawn is blanked, so a place stays valid.
	entries []*entry
	turn    turnState
	viewport
	selection selection
	search    *search
	cursor    *cursor

	display  Display
	cached   []*entry // those that hold rows, oldest first
	folded   bool     // how groups start
	detailed bool     // how reasoning and output start
	ticking  bool
	// glimpsedAt is the width of the rows that DrawEnd has left, or 0.
	glimpsedAt int
}

// New returns an empty transcript.
func New(env ui.Env, actions Actions) *View {
	code := new(highlight.Highlighter)
	return &View{env: env, actions: actions, code: code, markdown: markdown.New(code)}
}

// Load replaces everything with a session's state, and shows its end.
func (v *View) Load(snapshot ports.Snapshot) {
	v.closeSearch()
	v.closeCursor()
	v.entries, v.cached, v.turn, v.selection = nil, nil, turnState{}, selection{}
	v.viewport = viewport{width: v.width, height: v.height}
	for _, item := range snapshot.Items {
		v.store(item)
	}
	if snapshot.Running == nil {
		v.abandonAgents()
	}
	if snapshot.Running == nil && unfinished(snapshot.Items) {
		v.stop(&stopped{err: snapshot.Items[len(snapshot.Items)-1].Failure()})
	}
	for _, warning := range snapshot.Warnings {
		v.Apply(warning)
	}
	for _, event := range snapshot.Running {
		v.Apply(event)
	}
}

// Empty reports whether there is nothing to show.
func (v *View) Empty() bool { return len(v.entries) == 0 }

// Note adds a remark from icode itself, which is not stored.
func (v *View) Note(tone ui.Tone, text string) { v.add(note{tone, text}) }

// CanRetry reports whether the last turn failed or was interrupted.
func (v *View) CanRetry() bool { return v.turn.stopped != nil }

// CanSkip reports whether a sleep or the wait before a retry is counting down.
func (v *View) CanSkip() bool {
	now := v.env.Now()
	for _, c := range v.turn.calls {
		if c.view.Countdown != nil {
			return true
		}
	}
	if v.turn.wait == nil {
		return false
	}
	retry, ok := v.turn.wait.block.(retrying)
	return ok && now.Before(retry.due)
}

// Display is how much of the finished tool calls shows.
type Display struct {
	// Folded starts each new group as one row.
	Folded bool
	// Diffs keeps the edits of a folded group in view.
	Diffs bool
}

// SetDisplay follows only what has changed, so that it does not undo ToggleFold.
func (v *View) SetDisplay(display Display) {
	if display.Folded != v.display.Folded {
		v.folded = display.Folded
	}
	if display.Diffs != v.display.Diffs {
		v.forgetRows()
	}
	v.display = display
}

// ToggleFold collapses every group of tool calls, or expands them all.
func (v *View) ToggleFold() {
	v.folded = !v.folded
	for _, e := range v.entries {
		if g, ok := e.block.(*group); ok {
			g.folded = v.folded
		}
	}
	v.forgetRows()
}

// ToggleDetail shows all reasoning and tool output in full, or shortens it again.
func (v *View) ToggleDetail() {
	v.detailed = !v.detailed
	for _, e := range v.entries {
		switch b := e.block.(type) {
		case *group:
			b.folded = v.folded && !v.detailed
		case expandable:
			b.expand(v.detailed)
		}
	}
	v.forgetRows()
}

// JumpToTurn scrolls to the start of a turn, counted from 1.
func (v *View) JumpToTurn(turn int) {
	if i := slices.IndexFunc(v.entries, func(e *entry) bool { return e.turn >= turn }); i >= 0 {
		v.top, v.held = place{entry: i}, true
	}
}

// Message is something that the user or the agent said, as it was written.
type Message struct {
	Turn     int
	FromUser bool
	Text     string
}

// Messages lists what was said, oldest first.
func (v *View) Messages() (messages []Message) {
	for _, e := range v.entries {
		switch b := e.block.(type) {
		case *userMessage:
			messages = append(messages, Message{e.turn, true, b.Text})
		case *reply:
			messages = append(messages, Message{e.turn, false, b.text()})
		}
	}
	return messages
}

// Handle scrolls on PgUp, PgDn, Shift+Up, Shift+Down, Ctrl+Home and Ctrl+End.
func (v *View) Handle(input ui.Input) bool {
	key, _ := input.(ui.Key)
	page := max(1, v.height-2)
	switch key.Name {
	case "pgup":
		v.scroll(-page)
	case "pgdn":
		v.scroll(page)
	case "shift+up":
		v.scroll(-1)
	case "shift+down":
		v.scroll(1)
	case "ctrl+home":
		v.top, v.held = place{}, true
	case "ctrl+end":
		v.Follow()
	default:
		return false
	}
	return true
}
