package proc

import (
	"os"
	"path/filepath"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

func TestGitBashIsPreferredAndAnotherBashIsNot(t *testing.T) {
	root := t.TempDir()
	install := func(name string) string {
		path := filepath.Join(root, name)
		harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		harness.Must(t, os.WriteFile(path, nil, 0o755))
		return path
	}
	unset := func(string) string { return "" }
	t.Setenv("PATH", filepath.Dir(install(`wsl\bash.exe`))+";"+filepath.Dir(install(`Git\cmd\git.exe`)))
	harness.Equal(t, "without it", DetectShell(unset).Name, "cmd")
	harness.Equal(t, "for scripts", DetectShell(unset).Interpreter("bash"), "")

	bash := install(`Git\bin\bash.exe`)
	shell := DetectShell(unset)
	harness.Equal(t, "with it", shell.Name, ports.GitBash)
	harness.Equal(t, "for scripts", shell.Interpreter("bash"), bash)
	harness.Equal(t, "beside it", shell.Others[0].Name, "cmd")
	harness.Equal(t, "the user's", UserShell(unset).Name, "cmd")
}
