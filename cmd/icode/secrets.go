package main

import (
	"os"

	"icode/domain/secrets"
	"icode/ports"
)

// secrets follows the user's files, since a model may be set up while icode runs.
func (m *machine) secrets() secrets.Environment {
	known := m.credentials.Current().Secrets(os.Environ())
	known.ModelKeys = append(known.ModelKeys, m.keys().Known()...)
	return known
}

// inherited picks the variables of this process that the programs which it starts get.
func (m *machine) inherited(environment []string) []string {
	return m.credentials.Current().Secrets(environment).Inherited(m.userConfig().Settings().List(ports.PassEnv))
}
