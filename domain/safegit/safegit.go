// Package safegit keeps git from starting a program that a repository names. It gives
// the command lines for icode's own use of git, which are safe in any repository, and
// finds what would make an agent's command unsafe in one.
package safegit

import (
	"fmt"
	"slices"
	"strings"
)

// Env is what must be added to the environment of every command of this package.
func Env() []string {
	return []string{
		"GIT_OPTIONAL_LOCKS=0", // writing the index would run a hook
		"GIT_NO_LAZY_FETCH=1",  // fetching a missing object would run a transport
		"GIT_ALLOW_PROTOCOL=none",
		"GIT_TERMINAL_PROMPT=0",
	}
}

// Argv is the command line, from "git" on, of a command that reads no working file's content:
// rev-parse, symbolic-ref, check-ignore, config, ls-tree, cat-file --batch, or ls-files
// without --modified, --deleted and --eol. Any other could run a filter; see Status.
func Argv(args ...string) []string {
	return append([]string{
		"git", "--no-pager", "--no-replace-objects",
		"-c", "core.fsmonitor=",
		"-c", "core.hooksPath=/dev/null",
		"-c", "safe.bareRepository=explicit",
	}, args...)
}

// Runner runs a command line with Env, always in the same folder, and returns its standard output.
type Runner func(argv []string) ([]byte, error)

// Status returns the output of git status with some options, such as --porcelain. Git has no
// switch against filters, so it first asks which there are. Submodules, which have settings
// of their own, are left out.
func Status(run Runner, options ...string) ([]byte, error) {
	keys, err := run(Argv("config", "--list", "--name-only", "-z"))
	if err != nil {
		return nil, err
	}
	var unset []string
	for key := range strings.SplitSeq(string(keys), "\x00") {
		switch {
		case !strings.HasPrefix(key, "filter."):
		case strings.Contains(key, "="):
			return nil, fmt.Errorf("the Git setting %q cannot be turned off; rename that filter", key)
		default:
			unset = append(unset, "-c", key+"=")
		}
	}
	return run(slices.Concat(Argv(unset...), []string{"status"}, options, []string{"--ignore-submodules=all"}))
}
