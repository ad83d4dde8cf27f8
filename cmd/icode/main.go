// Command icode is a coding agent for the terminal. This package holds the
// command line, signals and all wiring, and no rules of its own.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"

	"icode/adapters/completion"
	"icode/adapters/docconv"
	"icode/adapters/proc"
	"icode/adapters/sandbox"
	"icode/domain/stack"
	"icode/ports"
)

// The exit statuses.
const (
	exitOK          = 0
	exitError       = 1
	exitUsage       = 2
	exitGoalBlocked = 3
	exitGoalPaused  = 6
	exitTimeout     = 124
	exitInterrupted = 130
)

func main() {
	stack.Reserve()
	collectSmallHeapsLess()
	log.SetOutput(io.Discard) // libraries, net/http among them, would write over the screen and into a script's warnings
	os.Exit(execute(os.Args[1:]))
}

func execute(args []string) int {
	if len(args) > 0 && args[0] == sandbox.ChildCommand {
		return sandbox.Child(args[1:])
	}
	if len(args) > 0 && args[0] == docconv.ChildCommand {
		return docconv.Child(args[1:])
	}
	if len(args) > 0 && args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	w := newWiring()
	if len(args) > 0 && args[0] == completion.ChildCommand {
		return complete(w, newParser(args).Model.Node, args[1:])
	}
	args, err := spellOut(args)
	if err != nil {
		return usageError(nil, err)
	}
	// Each of these mostly waits for the kernel, so they run while the line is parsed.
	interruptible := sync.OnceValues(listenForSignals)
	go interruptible()
	if len(args) > 0 && args[0] == "run" {
		go proc.WarmUp()
	}
	traced, err := kong.Trace(newParser(args), args)
	if err != nil || traced.Error != nil {
		return usageError(traced, cmp.Or(err, traced.Error))
	}
	command := commandLine{traced}
	if command.answer(w.version) {
		return exitOK
	}
	if err := command.fill(); err != nil {
		return usageError(traced, err)
	}

	ctx, stop := interruptible()
	defer stop()

	defer w.close()
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.run(w); err != nil {
		w.printer.Fail(err)
		return exitStatus(ports.AsError(err).Code)
	}
	return exitOK
}

// listenForSignals gives a context that the first of them ends.
func listenForSignals() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the process at once
	return ctx, stop
}

// usageError explains a bad command line, in plain text whatever the flags say.
func usageError(traced *kong.Context, err error) int {
	if traced != nil {
		traced.Stdout = os.Stderr
		_ = kong.DefaultShortHelpPrinter(kong.HelpOptions{}, traced)
	}
	fmt.Fprintf(os.Stderr, "\nError: %v\n", err)
	return exitUsage
}

func exitStatus(code ports.Code) int {
	switch code {
	case ports.CodeInterrupted:
		return exitInterrupted
	case ports.CodeTimeout:
		return exitTimeout
	case ports.CodeGoalBlocked:
		return exitGoalBlocked
	case ports.CodeGoalPaused:
		return exitGoalPaused
	default:
		return exitError
	}
}

// version is the module version that the Go toolchain stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}
