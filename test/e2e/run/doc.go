// Package run tests icode run, and through it the agent and its tools.
package run
