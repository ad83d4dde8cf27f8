//go:build unix

package hookdir

import (
	"cmp"
	"os/exec"
	"syscall"

	"icode/ports"
)

// Shell is the command that runs a line of the user's shell.
func (d *Dir) Shell() []string { return []string{cmp.Or(d.Getenv("SHELL"), "/bin/sh"), "-c"} }

// detached has a shell stay behind to remove the exchange, since icode may be gone by then.
func (d *Dir) detached(spec ports.ProcessSpec, exchange string) (*exec.Cmd, error) {
	const script = `exchange=$1; shift; (exec "$@"); rm -rf -- "$exchange"`
	cmd := d.command(spec, "/bin/sh", append([]string{"-c", script, "icode-hook", exchange}, spec.Argv...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}
