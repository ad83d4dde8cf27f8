package headless

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/goal"
	"icode/domain/termtext"
	"icode/ports"
)

const subjectChars = 160

// The colours of progress lines, as terminal attributes.
const (
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

// progress writes what an agent is doing, one line at a time.
type progress struct {
	out     io.Writer
	colour  bool
	session string
	// lastCall is the call named on the last line written, if that line named one.
	lastCall string
	// tookMS and calls add up the turns of a goal.
	tookMS int64
	calls  int
}

func newProgress(out io.Writer, colour bool, info ports.SessionInfo, userHome string) *progress {
	p := &progress{out: out, colour: colour, session: ports.ShortID(info.ID)}
	dir := info.Dir
	if rel, err := filepath.Rel(userHome, dir); err == nil && filepath.IsLocal(rel) {
		dir = filepath.Join("~", rel)
	}
	p.line(dim, "•", fmt.Sprintf("%s ready · %s · session %s · %s", info.AgentLabel, info.ModelLabel, p.session, dir))
	return p
}

func (p *progress) show(event ports.Event) {
	switch event := event.(type) {
	case ports.CallStarted:
		if event.Preview.Todo == nil {
			p.line(cyan, "→", callText(event.Title))
			p.lastCall = event.ID
		}
	case ports.ItemStored:
		p.item(event.Item)
	case ports.Compacting:
		p.line(dim, "…", "Compacting the conversation")
	case ports.Waiting:
		p.line(dim, "…", fmt.Sprintf("Waiting for the model · %ds", event.SilentMS/1000))
	case ports.Retrying:
		p.line(yellow, "↻", retryText(event))
	case ports.SubAgentEvent:
		p.subAgent(event)
	case ports.TurnEnded:
		p.ended(event)
	default:
	}
}

func (p *progress) ended(end ports.TurnEnded) {
	p.tookMS, p.calls = p.tookMS+end.DurationMS, p.calls+end.ToolCalls
	if end.Outcome != ports.TurnOK || goal.Failure(end.Goal) != nil {
		return
	}
	if end.Continues {
		if answer := strings.TrimSpace(end.Answer); answer != "" {
			writeLine(p.out, answer)
		}
		p.line(cyan, "Goal", fmt.Sprintf("%s after %s", end.Goal.Status, ports.Counted(end.Goal.Spent.Turns, "turn")))
		return
	}
	facts := seconds(p.tookMS) + " · " + toolCalls(p.calls)
	if end.Check != nil && end.Check.Passed {
		facts += " · check passed"
	}
	if end.Goal != nil {
		facts += " · goal complete"
	}
	writeLine(p.out, "")
	p.line(green, "✓", "Done · "+facts+" · session "+p.session)
}

func (p *progress) item(item ports.Item) {
	switch {
	case item.Reply != nil && (len(item.Reply.Calls()) > 0 || item.Reply.Stop == ports.StopPaused):
		if text := strings.TrimSpace(item.Reply.Text()); text != "" {
			writeLine(p.out, text)
		}
	case item.Notice != nil && item.Notice.Agent != nil:
		p.report(item.Notice.Agent)
	case item.Compaction != nil:
		p.line(dim, "•", compacted(item.Compaction))
	case item.Result != nil && item.Result.View.Todo != nil:
		p.todos(*item.Result.View.Todo)
	case item.Result != nil:
		p.result(item.Result)
	case item.IsCheck():
		p.result(item.Ran)
	}
}

func (p *progress) result(result *ports.ToolResult) {
	text := seconds(result.DurationMS)
	if agent := result.View.Agent; agent != nil && agent.State == ports.AgentRunning {
		text = "in the background"
	}
	if result.ID != p.lastCall { // calls that run side by side end in any order
		text += " · " + clip.Line(result.Title.Verb+" "+result.Title.Subject, subjectChars)
	}
	if result.Status == ports.CallOK {
		p.line(green, "  ✓", text)
	} else {
		p.line(red, "  ✗", cmp.Or(result.Problem, string(result.Status))+" · "+text)
	}
}

func (p *progress) todos(list ports.TodoView) {
	text := fmt.Sprintf("%d/%d", list.Completed(), len(list.Todos))
	if i := slices.IndexFunc(list.Todos, func(todo ports.Todo) bool { return todo.Status == ports.TodoInProgress }); i >= 0 {
		text += " · → " + clip.Line(cmp.Or(list.Todos[i].ActiveForm, list.Todos[i].Content), subjectChars)
	}
	p.line(cyan, "Todo", text)
}

// line writes a coloured mark and its text.
func (p *progress) line(colour, mark, text string) {
	if p.colour {
		mark = "\x1b[" + colour + "m" + mark + "\x1b[0m"
	}
	_, _ = fmt.Fprintln(p.out, mark, termtext.SafeLine(text))
	p.lastCall = ""
}

func callText(title ports.Title) string {
	return strings.TrimSpace(fmt.Sprintf("%-6s %s", title.Verb, clip.Line(title.Subject, subjectChars)))
}

func retryText(retry ports.Retrying) string {
	wait := max(1, math.Round(float64(retry.WaitMS)/1000))
	return fmt.Sprintf("%s Retrying in %.0fs (attempt %d/%d)", retry.Reason, wait, retry.Attempt, retry.Max)
}

func seconds(milliseconds int64) string {
	return fmt.Sprintf("%.1fs", float64(milliseconds)/1000)
}

func toolCalls(count int) string {
	if count == 1 {
		return "1 tool call"
	}
	return fmt.Sprintf("%d tool calls", count)
}

func compacted(c *ports.Compaction) string {
	return fmt.Sprintf("Compacted from about %d tokens to %d", c.TokensBefore, c.TokensAfter)
}
