package shell

import (
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// Loss implements ui.Busy.
func (s *Shell) Loss() string {
	var running []ports.Job
	for _, c := range s.chats {
		running = append(running, c.State.RunningJobs()...)
	}
	return jobsLost(s.env, running)
}

// jobsLost names the jobs that leaving would stop, if there are any.
func jobsLost(env ui.Env, running []ports.Job) string {
	const mostNamed, width = 5, 48
	if len(running) == 0 {
		return ""
	}
	lines := []string{env.N(len(running), "Leaving stops %d running job:", "Leaving stops %d running jobs:")}
	for _, job := range running[:min(len(running), mostNamed)] {
		lines = append(lines, ui.Line{{Text: "· " + job.Subject()}}.Truncate(width).String())
	}
	return strings.Join(lines, "\n")
}

// leave goes on to another session, after asking if that would stop jobs.
func (s sessions) leave(goOn func()) {
	lost := jobsLost(s.env, s.chat.State.RunningJobs())
	if lost == "" {
		goOn()
		return
	}
	widget.Confirm(s.env, widget.Confirmation{
		Title:     s.env.T("Leave this session?"),
		Text:      lost,
		Action:    s.env.T("Leave"),
		Risky:     true,
		Confirmed: goOn,
	})
}
