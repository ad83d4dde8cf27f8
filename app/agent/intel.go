package agent

import (
	"fmt"

	"icode/app/intel"
	"icode/ports"
)

// newIntel gives an agent its workspace's language servers. They run the project's code, so a sandbox holds them too.
func newIntel(b *basis, guards guards) *intel.Client {
	w := b.workspace
	launcher := intel.Launcher{Processes: w.Processes}
	if box := guards.box; box != nil {
		limits := fmt.Sprintf("%s %q %t", box.Mode, box.Writable, b.Config.Settings().Bool(ports.SandboxNetwork))
		launcher = intel.Launcher{Processes: box.Processes, Limits: limits}
	}
	return intel.New(intel.Deps{
		Pool: w.Intel, Launcher: launcher, Config: b.Config, Installed: w.Installed, Syntax: w.Syntax,
		Withheld: guards.approver.Withheld, Dir: b.Project.Dir, Late: &b.kit.lateErrors,
		WarnOnce: b.kit.warnOnce, Changed: func() { b.kit.Host.RuntimeChanged() },
	})
}

// warnOnce counts a session and its sub-agents as one.
func (k *Kit) warnOnce(warning ports.Warning) {
	if k.caller != nil {
		k.caller.kit.warnOnce(warning)
		return
	}
	for _, warning := range k.unsaid([]ports.Warning{warning}) {
		k.Host.Emit(warning)
	}
}
