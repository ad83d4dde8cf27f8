package chat

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/adapters/tui/ui"
	"icode/domain/clip"
	"icode/ports"
)

// State is what a chat knows of its session, folded from the session's events.
type State struct {
	// Wanted is what the launch asked for, with what the user chose while no session was open.
	Wanted  ports.OpenOptions
	Info    ports.SessionInfo
	Running bool

	usage   ports.UsageTotals
	runtime ports.Runtime
	todos   []ports.Todo
	goals   ports.Goals
	turns   []turn
	jobs    []ports.Job
	queue   []ports.UserMessage
	// unconfirmed are the modes asked for that the session has yet to report, oldest first.
	unconfirmed []ports.ApprovalMode

	compacting bool
	commands   []string // the calls of the shell that are running
	started    time.Time
	last       ports.TurnEnded // of this visit
}

// turn is an entry of the list of turns.
type turn struct {
	number int
	label  string
}

func (s *State) load(snapshot ports.Snapshot) {
	*s = State{Wanted: s.Wanted, Info: snapshot.Info, usage: snapshot.Usage, runtime: snapshot.Runtime}
	for _, item := range snapshot.Items {
		s.add(item)
	}
	s.todos, s.jobs, s.goals = snapshot.Todos, snapshot.Jobs, snapshot.Goals
	for _, event := range snapshot.Running {
		s.apply(event)
	}
}

func (s *State) apply(event ports.Event) {
	switch event := event.(type) {
	case ports.Compacting:
		s.compacting = true
	case ports.SessionInfo:
		s.Info = event
		if len(s.unconfirmed) > 0 && s.unconfirmed[0] == event.Mode {
			s.unconfirmed = s.unconfirmed[1:]
		}
	case ports.UsageTotals:
		s.usage = event
	case ports.Runtime:
		s.runtime = event
	case ports.Goals:
		s.goals = event
	case ports.JobsChanged:
		s.jobs = event.Jobs
	case ports.CallStarted:
		if event.Preview.Terminal != nil && event.Kind == ports.KindShell {
			s.commands = append(s.commands, event.ID)
		}
	case ports.Queued:
		s.queue = event.Messages
	case ports.TurnStarted:
		s.Running, s.started = true, event.At
	case ports.TurnEnded:
		s.Running, s.compacting, s.commands, s.last = false, false, nil, event
	case ports.ItemStored:
		s.add(event.Item)
		s.compacting = false
		if ended := cmp.Or(event.Item.Result, event.Item.Ran); ended != nil {
			s.commands = slices.DeleteFunc(s.commands, func(id string) bool { return id == ended.ID })
		}
	case ports.Delta:
		s.compacting = false
	default:
	}
}

func (s *State) add(item ports.Item) {
	switch {
	case item.ContinuesGoal():
		s.turns = append(s.turns, turn{item.Turn, "↻"})
	case item.User != nil && !item.User.Injected:
		s.turns = append(s.turns, turn{item.Turn, firstLine(item.User.Text)})
	case item.Ran != nil && (len(s.turns) == 0 || s.turns[len(s.turns)-1].number != item.Turn):
		s.turns = append(s.turns, turn{item.Turn, "!" + firstLine(item.Ran.Title.Subject)})
	case item.Result != nil && item.Result.View.Todo != nil:
		s.todos = item.Result.View.Todo.Todos
	}
}

// commanding reports whether the turn waits for a shell command.
func (s *State) commanding() bool { return len(s.commands) > 0 }

// IsOpen reports whether there is a session.
func (s *State) IsOpen() bool { return s.Info.ID != "" }

// RunningJobs lists the background jobs that have not ended.
func (s *State) RunningJobs() []ports.Job {
	return slices.DeleteFunc(slices.Clone(s.jobs), func(job ports.Job) bool { return !job.Running() })
}

// Mode is the approval mode that the next command will find.
func (s *State) Mode() ports.ApprovalMode {
	if n := len(s.unconfirmed); n > 0 {
		return s.unconfirmed[n-1]
	}
	return s.Info.Mode
}

// contextPercent is how full the model's window is.
func (s *State) contextPercent() int {
	return min(100, 100*s.usage.ContextTokens/max(1, s.usage.ContextWindow))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return clip.Head(line, 400)
}

// Dir is the working directory, also while no session is open.
func (s *State) Dir() string { return cmp.Or(s.Info.Dir, s.Wanted.Dir) }

// Subject tells the session from those in other windows.
func (s *State) Subject() string { return cmp.Or(s.Info.Title, filepath.Base(s.Dir())) }

// NeedsIdle disables an action during a turn.
func (s *State) NeedsIdle() ui.Msg {
	if s.Running {
		return "Wait for the turn to end, or interrupt it with Esc."
	}
	return ""
}

func (s *State) needsTurn() ui.Msg {
	if len(s.turns) == 0 {
		return "There is no turn yet."
	}
	return ""
}
