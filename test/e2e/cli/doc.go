// Package cli tests the commands that manage settings, sessions and add-ons.
package cli
