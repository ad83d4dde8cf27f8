// Package tui owns the terminal: it reads keys, paints frames, stacks layers,
// and puts everything back however the program ends. It knows no screen by name.
package tui

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/gdamore/tcell/v2"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

const (
	// frameGap is the least time between frames that no key asked for.
	frameGap = 16 * time.Millisecond
	backlog  = 256
)

// Program is the UI's one goroutine and the terminal that it draws on.
type Program struct {
	ctx    context.Context
	stop   context.CancelCauseFunc
	getenv func(string) string
	posted chan func() (paint bool)

	screen    tcell.Screen
	theme     *theme.Theme
	frame     ui.Frame
	painted   time.Time
	dirty     bool
	decoder   decoder
	focus     focus
	mouseOn   bool
	dragging  func(ui.Mouse)
	stack     stack
	clipboard clipboard
	// handedOver is set while another program has the terminal, and closed when that ends.
	handedOver chan struct{}
}

// New makes a program that has not touched the terminal yet. It handles signals
// itself, since a Ctrl+C meant for the user's editor must not end it.
func New(ctx context.Context, getenv func(string) string) *Program {
	p := &Program{getenv: getenv, posted: make(chan func() bool, backlog)}
	p.ctx, p.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	p.stack.env = ui.Env{Catalogue: ui.NewCatalogue(), Loop: p, Layers: p}
	return p
}

// Env is what the program's widgets are built with.
func (p *Program) Env() ui.Env { return p.stack.env }

// Run shows a widget on the process's terminal until Exit, a signal or a panic.
func (p *Program) Run(main ui.Widget) error {
	defer p.Exit(nil)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, append(resumeSignals(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)...)
	defer signal.Stop(signals)
	defer p.insistOnEnding()()
	tcell.SetEncodingFallback(tcell.EncodingFallbackASCII)
	screen, err := tcell.NewScreen()
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return ports.Errorf(ports.CodeOther,
			"This terminal (TERM=%s) cannot show the chat: %w. Try TERM=xterm-256color, or use `icode run`.",
			p.getenv("TERM"), err)
	}
	defer guardTerminal()()
	return p.runOn(screen, main, signals)
}

func (p *Program) runOn(screen tcell.Screen, main ui.Widget, signals <-chan os.Signal) error {
	p.screen, p.stack.main = screen, main
	p.SetTheme(p.theme)
	p.clipboard = clipboard{getenv: p.getenv}
	screen.EnablePaste()
	screen.EnableFocus()
	events := make(chan tcell.Event, backlog)
	go func() {
		// Reading on to the end keeps tcell from blocking on a full queue as it closes.
		for event := screen.PollEvent(); event != nil; event = screen.PollEvent() {
			select {
			case events <- event:
			case <-p.ctx.Done():
			}
		}
	}()
	p.recovering(func() { p.serve(events, signals) })
	if p.handedOver != nil {
		<-p.handedOver
	}
	screen.Fini()
	//nolint:errorlint // only Exit(nil) gives this very value
	if cause := context.Cause(p.ctx); cause != context.Canceled {
		return cause
	}
	return nil
}

// serve paints at once after input, at most once a frameGap after anything else, and never when idle.
func (p *Program) serve(events <-chan tcell.Event, signals <-chan os.Signal) {
	var due <-chan time.Time
	var memory tidier
	quiet := time.NewTimer(quietAfter)
	for p.paint(); p.ctx.Err() == nil; {
		urgent := false
		select {
		case <-p.ctx.Done():
		case received := <-signals:
			p.signalled(received)
		case event := <-events:
			p.handle(event)
			urgent = len(events) == 0
		case callback := <-p.posted:
			p.dirty = callback() || p.dirty
		case <-due:
			due, urgent = nil, true
		case <-quiet.C:
			memory.tidy()
		}
		switch {
		case !p.dirty || p.handedOver != nil:
		case urgent:
			p.paint()
			quiet.Reset(quietAfter)
		case due == nil:
			due = time.After(frameGap - time.Since(p.painted))
		}
	}
}

func (p *Program) paint() {
	p.frame.Paint(p.screen, p.theme, p.stack.Draw)
	p.screen.Show()
	p.painted, p.dirty = time.Now(), false
}

func (p *Program) handle(event tcell.Event) {
	p.focus.see(event)
	switch event := event.(type) {
	case *tcell.EventResize:
		p.frame, p.dirty = ui.Frame{}, true
		if !p.mouseOn && p.handedOver == nil {
			// Until tcell has reported the first size, it puts every click in the top left corner.
			p.mouseOn = true
			p.screen.EnableMouse(tcell.MouseButtonEvents, tcell.MouseDragEvents)
		}
	case *tcell.EventError:
		p.stop(ports.Errorf(ports.CodeInterrupted, "The terminal has gone: %w", event))
	case *tcell.EventMouse:
		if mouse, ok := p.decoder.mouse(event); ok && p.handedOver == nil {
			p.point(mouse)
		}
	default:
		if input := p.decoder.input(event); input != nil {
			p.Send(input)
		}
	}
}

// Send implements ui.Layers.
func (p *Program) Send(input ui.Input) {
	if !p.stack.Handle(input) {
		p.fallback(input)
	}
	p.dirty = true
}

// fallback holds the keys that work over every layer.
func (p *Program) fallback(input ui.Input) {
	key, _ := input.(ui.Key)
	switch key.Name {
	case "ctrl+q":
		p.Leave()
	case "ctrl+z":
		p.Suspend()
	case "ctrl+l":
		p.screen.Sync()
	case "ctrl+c":
		if p.stack.cramped {
			p.Exit(nil)
		} else {
			p.stack.Handle(ui.Key{Name: "esc", At: key.At})
		}
	}
}

func (p *Program) point(mouse ui.Mouse) {
	switch mouse.Action {
	case ui.Press:
		if p.dirty { // the regions must be those of the layers that are there now
			p.paint()
		}
		p.dragging = p.frame.Mouse(mouse)
	case ui.Drag, ui.Release:
		if p.dragging != nil {
			p.dragging(mouse)
		}
	case ui.WheelUp, ui.WheelDown:
		p.frame.Mouse(mouse)
	}
	p.dirty = true
}

func (p *Program) signalled(received os.Signal) {
	switch received {
	case os.Interrupt, syscall.SIGQUIT:
		if p.handedOver != nil {
			return // typed at the other program
		}
		fallthrough
	case syscall.SIGTERM, syscall.SIGHUP:
		p.stop(ports.Errorf(ports.CodeInterrupted, "Stopped by a signal (%v).", received))
	default:
		if p.handedOver == nil { // continued after a stop that gave no warning
			p.handOver(func() func() { return nil })
		}
	}
}

// recovering turns a panic into the end of the program, so that the terminal is put back first.
func (p *Program) recovering(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			p.stop(&ports.Error{
				Code:    ports.CodeOther,
				Message: "icode stopped because of a bug. The conversation is saved.",
				Detail:  fmt.Sprintf("%v\n%s", cause, debug.Stack()),
			})
		}
	}()
	work()
}

// Exit ends the program. Run returns the error.
func (p *Program) Exit(err error) { p.stop(err) }

// Post runs a callback on the UI's goroutine. It is for other goroutines, and
// makes them wait while the UI is behind.
func (p *Program) Post(callback func()) {
	p.Update(func() bool {
		callback()
		return true
	})
}

// Update is Post for a callback that says whether it has changed the screen.
func (p *Program) Update(callback func() (paint bool)) {
	select {
	case p.posted <- callback:
	case <-p.ctx.Done():
	}
}

// Now implements ui.Loop.
func (p *Program) Now() time.Time { return time.Now() }

// Go implements ui.Loop.
func (p *Program) Go(work func(context.Context) func()) {
	go p.recovering(func() {
		if then := work(p.ctx); then != nil {
			p.Post(then)
		}
	})
}

// After implements ui.Loop.
func (p *Program) After(d time.Duration, callback func()) (cancel func()) {
	cancelled := false
	timer := time.AfterFunc(d, func() {
		p.Post(func() {
			if !cancelled {
				callback()
			}
		})
	})
	return func() {
		cancelled = true
		timer.Stop()
	}
}
