package main

import "icode/ports"

// sandboxFlags is embedded by the commands that open sessions. It applies itself.
type sandboxFlags struct {
	Sandbox *sandboxFlag `enum:"off,workspace,read-only" placeholder:"MODE" help:"Confine commands and file changes: off, workspace or read-only."`
}

type sandboxFlag ports.SandboxMode

func (f sandboxFlag) apply(w *wiring) { w.sandbox = ports.SandboxMode(f) }
