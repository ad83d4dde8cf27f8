// Package chat tests the terminal UI, on a pseudo-terminal.
package chat
