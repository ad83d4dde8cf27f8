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
	actions  Actions
	code     *highlight.Highlighter
	markdown *markdown.Renderer

	conversation
	viewport
	selection selection
	search    *search
	cursor    *cursor

	display Display
	cached  []*entry // those that hold rows, oldest first
	ticking bool
	// glimpsedAt is the width of the rows that DrawEnd has left, or 0.
	glimpsedAt int
}

// New returns an empty transcript.
func New(env ui.Env, actions Actions) *View {
	code := new(highlight.Highlighter)
	v := &View{actions: actions, code: code, markdown: markdown.New(code)}
	v.conversation = conversation{env: env, readsAbove: func() bool { return v.held }}
	return v
}

// Load replaces everything with a session's state, and shows its end.
func (v *View) Load(snapshot ports.Snapshot) {
	v.closeSearch()
	v.closeCursor()
	v.cached, v.selection = nil, selection{}
	v.viewport = viewport{width: v.width, height: v.height}
	v.load(snapshot)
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
