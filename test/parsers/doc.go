// Package parsers fuzzes the readers of what users, models and other programs write, and checks
// that their cost grows no faster than their input. They share a package, since each binary
// for fuzzing takes long to build.
package parsers
