package proc

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

// TestMain lets the test binary stand in for the program behind a batch file.
func TestMain(m *testing.M) {
	if os.Getenv("PRINT_ARGUMENTS") != "" {
		fmt.Printf("%q", os.Args[1:])
		return
	}
	m.Run()
}

func TestArgumentsReachTheProgramBehindABatchFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b")
	self, err := os.Executable()
	harness.Must(t, err)
	harness.Must(t, os.Mkdir(dir, 0o755))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "npx.cmd"), []byte(`@"`+self+`" %*`+"\r\n"), 0o755))
	t.Setenv("PATH", dir+";"+os.Getenv("PATH"))
	args := []string{"-y", "pg://h/db?a=1&b=2", "a|b > c", "", `My Dir\`, "(^)", "新"}

	for _, start := range [][]string{{"npx"}, {`.\NPX.CMD`}, {filepath.Join(dir, "npx")}, {"cmd", "/c", "npx"}} {
		var output bytes.Buffer
		process, err := New().Start(ports.ProcessSpec{
			Argv: append(start, args...), Dir: dir, Env: []string{"PRINT_ARGUMENTS=1"}, Stdout: &output,
		})
		harness.Must(t, err)
		harness.Equal(t, "status", process.Exit().Code, 0)
		harness.Equal(t, start[0], output.String(), fmt.Sprintf("%q", args))
	}
}
