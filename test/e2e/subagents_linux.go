package e2e

import (
	"fmt"
	"strings"
)

// External writes the profile Other, with more keys under acp.
func (f family) External(command string, keys ...string) {
	f.WriteConfig("agents/Other.yaml", fmt.Sprintf("name: Other\nacp:\n  command: %q\n  %s\n", command, strings.Join(keys, "\n  ")))
}

// SecondIcode makes Other an icode of its own, on the sub-agents' model.
func (f family) SecondIcode(keys ...string) {
	f.External(f.Command().Path, append(keys, "args: [acp, -m, small]")...)
}
