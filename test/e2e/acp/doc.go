// Package acp tests icode acp, as an editor drives it.
package acp
