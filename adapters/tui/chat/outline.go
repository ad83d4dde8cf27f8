package chat

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"icode/adapters/tui/language"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/domain/clip"
	"icode/ports"
)

// Status is what a session is at.
type Status int

// The statuses. An Unused session has had no turn and no attempts.
const (
	Unused Status = iota
	Working
	Waiting
	Done
	Failed
	Interrupted
)

// Summary is a session in a few words, for a list of them.
type Summary struct {
	Status Status
	Title  string
	// Step is what it does, what it asks or how it ended.
	Step        string
	Dir, Branch string
	// Took and Cost are ready to show, or "".
	Took, Cost string
	// Lines has the counts of what it has changed, as last measured.
	Lines ports.DiffView
}

// Outline is a chat as a screen of many sees it.
type Outline struct {
	env      ui.Env
	chat     *Chat
	activity *activity
	lines    lineCount
	// worktrees has the attempts that the session leads, which end with it.
	worktrees *worktrees

	askedAt time.Time
	// call is the latest step if that is a call, and said if it is a reply.
	call      ports.Title
	said      string
	failed    bool           // the conversation ends with a failure
	writing   ports.PartKind // of the reply that is being streamed
	lineEnded bool
}

func (o *Outline) load(snapshot ports.Snapshot) {
	o.call, o.said, o.failed, o.writing = ports.Title{}, "", false, ""
	o.lines.stale = len(snapshot.Items) > 0 || o.lines.total.Added+o.lines.total.Removed > 0
	if n := len(snapshot.Items); n > 0 {
		o.stored(snapshot.Items[n-1])
	}
	for _, event := range snapshot.Running {
		o.apply(event)
	}
}

func (o *Outline) apply(event ports.Event) {
	switch event := event.(type) {
	case ports.TurnStarted:
		o.call, o.said, o.writing = ports.Title{}, "", ""
	case ports.Delta:
		o.stream(event)
	case ports.Retrying:
		o.said, o.writing = cause(event.Reason), ""
		o.call = ports.Title{}
	case ports.CallStarted:
		o.call, o.writing = event.Title, ""
	case ports.QuestionOpened:
		o.askedAt = o.env.Now()
	case ports.SubAgentEvent:
		if call, started := event.Event.(ports.CallStarted); started {
			o.apply(call)
		}
	case ports.ItemStored:
		o.stored(event.Item)
	case ports.TurnEnded, ports.JobsChanged:
		o.lines.stale = true
	default:
	}
}

// stream keeps the start of the last line that has any text.
func (o *Outline) stream(delta ports.Delta) {
	const enough = 400 // bytes
	if o.writing != delta.Kind {
		o.writing, o.said, o.lineEnded = delta.Kind, "", false
	}
	for line := range strings.Lines(delta.Text) {
		if o.lineEnded && strings.TrimSpace(line) != "" {
			o.said, o.lineEnded = "", false
		}
		if len(o.said) < enough {
			o.said += clip.Head(line, enough)
		}
		o.lineEnded = o.lineEnded || strings.HasSuffix(line, "\n")
	}
}

// unmarked is a line of Markdown without its commonest marks.
func unmarked(line string) string {
	return strings.TrimLeft(strings.ReplaceAll(strings.ReplaceAll(firstLine(line), "**", ""), "`", ""), "# ")
}

// cause shortens the address at the start of a server's refusal, which would fill a row.
func cause(message string) string {
	word, rest, _ := strings.Cut(firstLine(message), " ")
	if address, err := url.Parse(word); err == nil && address.Host != "" {
		return address.Host + " " + rest
	}
	return firstLine(message)
}

func (o *Outline) stored(item ports.Item) {
	o.failed = item.Failure() != nil
	switch {
	case item.Ended() != nil:
		o.call, o.lines.stale = item.Ended().Title, true
	case item.Reply != nil:
		o.call, o.said, o.writing = ports.Title{}, firstLine(item.Reply.Text()), ""
	case item.Failure() != nil:
		o.call, o.said = ports.Title{}, cause(item.Failure().Message)
	}
}

// Status is cheap enough to ask of every chat for every frame.
func (o *Outline) Status() Status {
	state := o.chat.State
	switch {
	case state.Running && o.activity.waits():
		return Waiting
	case state.Running, !state.last.LeavesIdle(), o.worktrees.trying():
		return Working
	case state.last.Outcome == ports.TurnFailed, state.last.Outcome == "" && o.failed:
		return Failed
	case state.last.Outcome == ports.TurnInterrupted, o.chat.transcript.CanRetry():
		return Interrupted
	case len(state.turns) > 0, o.worktrees.attempts != nil:
		return Done
	}
	return Unused
}

// Title is the session's own, or else its first prompt.
func (o *Outline) Title() string {
	state := o.chat.State
	if state.Info.Title == "" && len(state.turns) > 0 {
		return state.turns[0].label
	}
	if attempts := o.worktrees.attempts; state.Info.Title == "" && attempts != nil {
		return attempts.Title()
	}
	return cmp.Or(state.Info.Title, o.env.T("New session"))
}

// Summary reads nothing from the disk: see Measure.
func (o *Outline) Summary() Summary {
	state := o.chat.State
	s := Summary{
		Status: o.Status(), Title: o.Title(), Dir: state.Dir(), Branch: o.chat.place.branch,
		Cost: costIfAny(state.usage.Session.Cost), Lines: o.lines.total,
	}
	s.Step = o.step(s.Status)
	took := time.Duration(state.last.DurationMS) * time.Millisecond
	switch {
	case o.onlyLeads():
		took = 0
	case s.Status == Working:
		took = o.env.Now().Sub(state.started)
	case s.Status == Waiting:
		took = o.askedAt.Sub(state.started)
	}
	if took > 0 {
		s.Took = elapsed(max(took, time.Second))
	}
	return s
}

// onlyLeads reports whether the session's attempts are all that there is to tell of it.
func (o *Outline) onlyLeads() bool {
	state := o.chat.State
	return !state.Running && o.worktrees.attempts != nil && (o.worktrees.trying() || len(state.turns) == 0)
}

func (o *Outline) step(status Status) string {
	state := o.chat.State
	switch {
	case o.onlyLeads():
		return o.worktrees.attempts.Step()
	case status == Waiting:
		return o.asked()
	case status == Failed && state.last.Error != nil:
		return cause(state.last.Error.Message)
	case status == Interrupted:
		return o.env.T("Interrupted")
	case !state.IsOpen() && !o.chat.Conn.idle():
		return o.env.T("Opening…")
	case status == Unused:
		return o.env.T("Nothing asked yet")
	case status == Working && state.compacting:
		return o.activity.doing()
	case status == Working && o.writing == ports.PartReasoning:
		return o.env.T("Thinking…")
	case status == Working && o.writing == ports.PartText:
		return cmp.Or(unmarked(o.said), o.activity.doing())
	case o.call.Verb != "":
		return o.describe(o.call)
	case status == Working:
		return cmp.Or(unmarked(o.said), o.activity.doing())
	}
	return unmarked(o.said)
}

func (o *Outline) describe(call ports.Title) string {
	return language.Phrase(o.env.Catalogue, call.Verb) + " " + firstLine(call.Subject)
}

func (o *Outline) asked() string {
	switch question := o.chat.Questions.Current(); {
	case question.Approval != nil:
		return o.env.T("Allow: %s", o.describe(question.Approval.Call.Title))
	case question.Plan != nil:
		return o.env.T("Carry out this plan?")
	case question.Form != nil && len(question.Form.Fields) > 0:
		return firstLine(question.Form.Fields[0].Question)
	}
	return o.env.T("A sub-agent has failed")
}

// DrawEnd draws the end of the conversation, wherever the user has scrolled to.
func (o *Outline) DrawEnd(c ui.Canvas) { o.chat.transcript.DrawEnd(c) }

// Setup names the mode, the agent and the model, which a session started from this one gets too.
func (o *Outline) Setup() ui.Line {
	state := o.chat.State
	if !state.IsOpen() {
		return nil
	}
	mode, dot := describeMode(state.Mode()), ui.Ink(theme.Faint, " · ")
	return ui.Line{
		ui.Strong(mode.colour, "● "+o.env.T(mode.label)),
		dot, ui.Ink(theme.Text, state.Info.AgentLabel), dot, ui.Ink(theme.Text, state.Info.ModelLabel),
	}
}
