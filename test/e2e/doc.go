// Package e2e holds what the end-to-end tests share. The tests run the built binary,
// in real repositories, against scripted models, and lie in a folder for each front end.
package e2e
