package tui

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// stallAfter is how long a terminal may take over its output once the program is told to end.
	stallAfter = time.Second
	stallPoll  = 20 * time.Millisecond
	// stuckAfter is how long the UI's goroutine may take to heed that.
	stuckAfter = 8 * time.Second
	exitStuck  = 130
)

// insistOnEnding makes SIGTERM and SIGHUP end the process although the UI's
// goroutine cannot hear them, as when it writes to a stalled SSH link.
func (p *Program) insistOnEnding() (ended func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP)
	done := make(chan struct{})
	go func() {
		select {
		case <-done:
			return
		case received := <-signals:
			p.signalled(received)
		}
		go discardStalledOutput()
		select {
		case <-done:
		case <-time.After(stuckAfter):
			os.Exit(exitStuck) // as after a kill, the watchdog stops commands and the guard mends the terminal
		}
	}()
	return func() {
		signal.Stop(signals)
		close(done)
	}
}

// discardStalledOutput lasts as long as the process, whose last words would block too.
func discardStalledOutput() {
	time.Sleep(stallAfter)
	for range time.Tick(stallPoll) {
		discardOutput()
	}
}
