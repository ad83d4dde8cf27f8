// Package notify calls the user back to the chat: it decides which of a session's
// events deserve a notification, and delivers it by the desktop or the terminal.
package notify

import (
	"context"
	"strings"
	"unicode"

	"icode/adapters/tui/ui"
	"icode/domain/clip"
	"icode/ports"
)

const maxSubject = 80 // bytes

// Terminal is the one that the chat is shown on.
type Terminal interface {
	Focused() bool
	// Emit writes an escape sequence or a bell between frames.
	Emit(sequence string)
}

// Desktop is the user's own. Its calls may block.
type Desktop interface {
	Popup(title, body string) error
	Sound() error
}

// Notifier sends the notifications of one chat. It is used on the UI's goroutine.
type Notifier struct {
	Env      ui.Env
	Terminal Terminal
	Desktop  Desktop // nil if there is none
	Getenv   func(string) string

	told map[string]bool // open questions, by id
}

// Apply takes any of a session's events. The subject tells that session from others.
func (n *Notifier) Apply(event ports.Event, settings ports.Settings, subject string) {
	kind, body := n.occasion(event)
	if kind == "" || !settings.Bool(ports.Notifications) || !settings.Bool(kind) {
		return
	}
	if !settings.Bool(ports.QuietWhenFocused) || !n.Terminal.Focused() {
		n.send(settings, "icode · "+plain(subject), n.Env.T(body), func(bool) {})
	}
}

// occasion is the setting that an event falls under, and what to say; or nothing.
func (n *Notifier) occasion(event ports.Event) (ports.BoolKey, ui.Msg) {
	switch event := event.(type) {
	case ports.QuestionOpened:
		return n.asked(event.Question)
	case ports.QuestionClosed:
		delete(n.told, event.ID)
	case ports.TurnEnded:
		if event.Outcome == ports.TurnFailed {
			return ports.NotifyOfError, "Agent error"
		}
		if event.Outcome == ports.TurnOK && event.LeavesIdle() {
			return ports.NotifyOfFinish, "Agent finished"
		}
	default:
	}
	return "", ""
}

// asked waits for the judge, and tells of a question once however often it is revised.
func (n *Notifier) asked(q ports.Question) (ports.BoolKey, ui.Msg) {
	if n.told[q.ID] || q.Approval != nil && (q.Approval.Review == ports.ReviewPending || q.Approval.Review == ports.ReviewPassed) {
		return "", ""
	}
	if n.told == nil {
		n.told = map[string]bool{}
	}
	switch n.told[q.ID] = true; {
	case q.Form != nil:
		return ports.NotifyOfQuestion, "Agent needs input"
	case q.Failure != nil:
		return ports.NotifyOfError, "Agent error"
	}
	return ports.NotifyOfApproval, "Approval required"
}

// Test sends a notification by the chosen means, whatever else the settings say.
func (n *Notifier) Test(settings ports.Settings, done func(ui.Tone, string)) {
	if !settings.Bool(ports.NotifyByDesktop) && !settings.Bool(ports.NotifyBySound) {
		done(ui.Caution, n.Env.T("Turn on Desktop popup or Sound first."))
		return
	}
	n.send(settings, "icode", n.Env.T("This is a test notification."), func(byTerminal bool) {
		if byTerminal {
			done(ui.Info, n.Env.T("Asked the terminal to notify you. If nothing came, allow notifications and the bell there."))
		} else {
			done(ui.Good, n.Env.T("Sent a test notification."))
		}
	})
}

// send leaves to the terminal whatever the desktop cannot do.
func (n *Notifier) send(settings ports.Settings, title, body string, done func(byTerminal bool)) {
	popup, sound := settings.Bool(ports.NotifyByDesktop), settings.Bool(ports.NotifyBySound)
	n.Env.Go(func(context.Context) func() {
		var rest string
		if popup && (n.Desktop == nil || n.Desktop.Popup(title, body) != nil) {
			rest = escape(n.Getenv, title, body)
		}
		if sound && (n.Desktop == nil || n.Desktop.Sound() != nil) {
			rest += bell
		}
		return func() {
			if rest != "" {
				n.Terminal.Emit(rest)
			}
			done(rest != "")
		}
	})
}

// plain keeps only words. A model may have written them, and on their way they
// pass through markup, AppleScript, PowerShell or an escape sequence.
func plain(text string) string {
	words := strings.FieldsFunc(clip.Head(text, maxSubject), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && !strings.ContainsRune(".,-_/", r)
	})
	return strings.Join(words, " ")
}
