package e2e

import (
	"icode/test/harness"
)

func StoreSession(w *harness.World, prompt string, flags ...string) string {
	return w.Run(append([]string{"run", prompt, "-a", "Code", "--json"}, flags...)...).Answer().SessionID
}
