package main

import (
	"os"

	"icode/domain/secrets"
	"icode/ports"
)

// secrets follows the user's files, since a model may be set up while icode runs.
func (w *wiring) secrets() secrets.Environment {
	known := w.credentials.Current().Secrets(os.Environ())
	known.ModelKeys = append(known.ModelKeys, w.keys().Known()...)
	return known
}

// inherited picks the variables of this process that the programs which it starts get.
func (w *wiring) inherited(environment []string) []string {
	return w.credentials.Current().Secrets(environment).Inherited(w.userConfig().Settings().List(ports.PassEnv))
}
