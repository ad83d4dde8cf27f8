//go:build interop && unix

package interop

import (
	"os/exec"
	"path/filepath"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestExitCodesAndTextSurvivePowerShell(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("pwsh is not installed")
	}
	w := harness.New(t)
	w.Setenv("SHELL", pwsh)
	w.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	if dotnet := filepath.Join(pwsh, "..", "..", "lib", "dotnet"); w.Exists(dotnet) { // as conda-forge lays it out
		w.Setenv("DOTNET_ROOT", dotnet)
	}
	w.Write("note.txt", "")
	run := func(command string) fake.Step { return fake.Call("pwsh", fake.Args{"command": command}) }

	play(t, w, "", []exchange{
		{run(`sh -c "exit 7" # a comment`), "[exit_code: 7]"},
		{run(`sh -c "exit 7"; echo 'héllo "新"'`), "héllo \"新\"\n[exit_code: 0]"},
		{run("Get-Item missing"), "[exit_code: 1]"},
		{run("exit 4"), "[exit_code: 4]"},
		{run(`Get-Item note.txt | Select-Object Name; sh -c "exit 7"`), "note.txt"},
	})
}
