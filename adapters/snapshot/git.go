package snapshot

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"icode/domain/safegit"
)

// git prepares a command that starts no program which the repository names.
func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	argv := safegit.Argv(args...)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	// Git's own variables, as in a hook, could point it at another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	cmd.Env = append(cmd.Env, safegit.Env()...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	return cmd
}
