//go:build unix

package e2e

import (
	"icode/test/harness"
)

func AddSettings(w *harness.World, yaml string) {
	w.WriteConfig("settings.yaml", w.Read(w.Config+"/settings.yaml")+yaml+"\n")
}
