package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"icode/ports"
)

func (d Doctor) shell(ctx context.Context) report {
	path, wanted := d.Shell.Argv[0], d.Config.Values.Getenv("SHELL")
	if err := d.runShell(ctx, d.Processes); err != nil {
		return found(ports.HealthError, "Set SHELL to a working bash, zsh, fish or sh.", "%s cannot run a command: %v.", path, err)
	}
	if strings.HasPrefix(path, "/") && wanted != "" && !strings.HasSuffix(path, wanted) {
		return found(ports.HealthWarning, "Set SHELL to the path of bash, zsh, fish or sh.", "SHELL is %s, which is missing or not a known shell, so commands run in %s.", wanted, path)
	}
	return ok("Commands run in %s.", path)
}

// runShell starts the shell as a tool would, with a command that does nothing.
func (d Doctor) runShell(ctx context.Context, processes ports.Processes) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	process, err := processes.Start(ports.ProcessSpec{Argv: d.Shell.Command("exit 0"), Dir: d.Config.Dir(), Stdout: io.Discard})
	if err != nil {
		return err
	}
	defer process.Stop()
	select {
	case <-ctx.Done():
		return fmt.Errorf("it did not finish within %s", patience)
	case <-process.Exited():
	}
	if code := process.Exit().Code; code != 0 {
		return fmt.Errorf("it exited with status %d", code)
	}
	return nil
}

func (d Doctor) sandbox(ctx context.Context) report {
	mode := ports.SandboxMode(d.Config.Settings().Text(ports.Sandboxing))
	box, err := d.Sandbox.Confine(ports.Limits{})
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if err == nil {
		err = d.runShell(ctx, box.Processes)
	}
	switch {
	case mode == ports.SandboxOff && err != nil:
		return ok("It is off, and could not be used here: %v.", err)
	case mode == ports.SandboxOff:
		return ok("It is off, and would work here.")
	case err != nil:
		return found(ports.HealthError, "Work without it: `icode config set "+string(ports.Sandboxing)+" off`.", "The mode is %s, but no command can run in it: %v.", mode, err)
	}
	return ok("The mode is %s, and commands start in it.", mode)
}

func (d Doctor) terminal() (r report) {
	t := d.Terminal
	switch {
	case !t.Attached:
		return ok("There is none. The chat needs one; `icode run` and `icode acp` do not.")
	case !t.Usable:
		return found(ports.HealthWarning, "Set TERM=xterm-256color.", "The chat cannot draw on a terminal of type %q.", t.Name)
	case t.Colours < 256 && !t.NoColour:
		r = found(ports.HealthWarning, "Set TERM=xterm-256color, if the terminal can show more.", "%s has %d colours, and themes need 256.", t.Name, t.Colours)
	}
	if !t.UTF8 {
		r = append(r, found(ports.HealthWarning, "Set LANG to a UTF-8 locale such as C.UTF-8, and unset LC_ALL and LC_CTYPE.",
			"The locale %s is not UTF-8, so the chat cannot show every character.", t.Locale)...)
	}
	return r.or("%s can show the chat.", t.Name)
}

func (d Doctor) store(ctx context.Context) (r report) {
	health, err := d.Store.Examine(ctx)
	switch {
	case err != nil:
		r = found(ports.HealthError, "Mend that, or keep sessions elsewhere: `icode config set "+string(ports.SessionRoot)+" DIR`.", "%v", err)
	case health.Damage != "":
		r = found(ports.HealthError, "Close icode and copy that folder. Then restore a backup, or try the .recover command of sqlite3.",
			"%s is damaged: %s.", health.Path, health.Damage)
	case !health.Exists:
		r = ok("The first session will create %s.", health.Path)
	default:
		r = ok("%s is sound, with %s in %d KiB.", health.Path, ports.Counted(health.Sessions, "session"), health.Bytes>>10)
		if health.Outdated {
			r[0].Message += " Its next use upgrades it."
		}
	}
	for _, folder := range health.SetAside {
		r = append(r, found(ports.HealthWarning, "Rescue its sessions with the .recover command of sqlite3, or delete the folder.",
			"A damaged database was set aside in %s.", folder)...)
	}
	return r
}
