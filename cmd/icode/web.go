package main

import "os"

// credential reads a search provider's key. The environment wins even with an
// empty value, and the user's .env is read afresh.
func (w *wiring) credential(name string) string {
	if value, set := os.LookupEnv(name); set {
		return value
	}
	return w.config(w.home).Values.Dotenv(name)
}
