package main

import "os"

// credential reads a search provider's key. The environment wins even with an
// empty value, and the user's .env is read afresh.
func (m *machine) credential(name string) string {
	if value, set := os.LookupEnv(name); set {
		return value
	}
	return m.config(m.home).Values.Dotenv(name)
}
