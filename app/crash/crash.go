// Package crash keeps a bug in one piece of work from ending the process, and
// with it every other session.
package crash

import (
	"fmt"
	"runtime/debug"

	"icode/domain/stack"
	"icode/ports"
)

// Guard runs work, and turns a panic into an error that names what was being done.
func Guard(what string, work func() error) (err error) {
	stack.Reserve() // most goroutines begin here
	defer func() {
		if cause := recover(); cause != nil {
			err = &ports.Error{
				Code:    ports.CodeTurnFailed,
				Message: what + " stopped because of a bug in icode. The session is saved and can be continued.",
				Detail:  fmt.Sprintf("%v\n%s", cause, debug.Stack()),
			}
		}
	}()
	return work()
}

// Catch is Guard for work that has no error of its own.
func Catch(what string, work func()) error {
	return Guard(what, func() error {
		work()
		return nil
	})
}

// Warn is Catch for work that nobody waits for. It tells of a panic with a warning.
func Warn(what string, warn func(ports.Warning), work func()) {
	if err := Catch(what, work); err != nil {
		warn(ports.Warnf("bug", "%s stopped because of a bug in icode: %s", what, ports.AsError(err).Detail))
	}
}
