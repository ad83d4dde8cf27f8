package shell

import (
	"strings"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Loss implements ui.Busy.
func (s *Shell) Loss() string {
	return strings.TrimSpace(loss(s.env, s.roster.panes) + "\n\n" + s.workflowsLost())
}

// loss names the turns and the jobs that closing some chats would stop, if there are any.
func loss(env ui.Env, panes []*pane) string {
	var turns []string
	var jobs []ports.Job
	for _, p := range panes {
		// Among several, attempts are named by their own chats.
		if p.State.Running || len(panes) == 1 && p.Outline.Status() == chat.Working {
			turns = append(turns, p.Outline.Title())
		}
		jobs = append(jobs, p.State.RunningJobs()...)
	}
	text := ""
	if len(turns) > 0 {
		text = bulleted(env.N(len(turns), "Leaving interrupts %d turn, which can be resumed:",
			"Leaving interrupts %d turns, which can all be resumed:"), turns)
	}
	return strings.TrimSpace(text + "\n\n" + jobsLost(env, jobs))
}

// jobsLost names the jobs that leaving would stop, if there are any.
func jobsLost(env ui.Env, running []ports.Job) string {
	if len(running) == 0 {
		return ""
	}
	var subjects []string
	for _, job := range running {
		subjects = append(subjects, job.Subject())
	}
	return bulleted(env.N(len(running), "Leaving stops %d running job:", "Leaving stops %d running jobs:"), subjects)
}

func bulleted(heading string, items []string) string {
	const mostNamed, width = 5, 48
	lines := []string{heading}
	for _, item := range items[:min(len(items), mostNamed)] {
		lines = append(lines, ui.Line{{Text: "· " + item}}.Truncate(width).String())
	}
	return strings.Join(lines, "\n")
}
