//go:build unix

package e2e

import (
	"os"
	"testing"

	"icode/test/harness"
)

// Sized makes a file of zeros that takes no room.
func Sized(t *testing.T, path string, size int64) string {
	harness.Must(t, os.Truncate(path, size))
	return path
}
