package proc

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"icode/ports"
)

// DetectShell finds the user's shell: $SHELL if it is a known one that exists,
// else the best that the system has.
func DetectShell(getenv func(string) string) ports.Shell {
	if runtime.GOOS == "windows" {
		return windowsShell(getenv)
	}
	if shell, ok := firstShell(getenv("SHELL"), "bash", "/bin/bash", "sh"); ok {
		return shell
	}
	return shellAt("/bin/sh")
}

func windowsShell(getenv func(string) string) ports.Shell {
	shell, ok := firstShell("pwsh", "powershell")
	if !ok {
		shell = shellAt(cmp.Or(getenv("ComSpec"), "cmd.exe"))
	}
	// A bash on the PATH may be WSL's, which sees other files; look beside Git.
	places := []string{filepath.Join(getenv("ProgramFiles"), "Git", "bin", "bash.exe")}
	if git, err := exec.LookPath("git"); err == nil {
		places = append(places, filepath.Join(git, "..", "..", "bin", "bash.exe"))
	}
	if bash, ok := firstShell(places...); ok {
		bash.Name = "git_bash"
		shell.Others = []ports.Shell{bash}
	}
	return shell
}

func firstShell(programs ...string) (ports.Shell, bool) {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil && flags(shellName(path)) != nil {
			return shellAt(path), true
		}
	}
	return ports.Shell{}, false
}

func shellAt(path string) ports.Shell {
	name := shellName(path)
	return ports.Shell{Name: name, Argv: append([]string{path}, flags(name)...)}
}

func shellName(path string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe")
}

// flags make a shell run one command and read no start-up files. An unknown shell has none.
func flags(name string) []string {
	switch name {
	case "bash":
		return []string{"--noprofile", "--norc", "-c", "--"}
	case "zsh":
		return []string{"-f", "-c", "--"}
	case "sh":
		return []string{"-c", "--"}
	case "fish":
		return []string{"--no-config", "-c"}
	case "pwsh", "powershell":
		return []string{"-NoLogo", "-NoProfile", "-NonInteractive", "-Command"}
	case "cmd":
		return []string{"/d", "/s", "/c"}
	}
	return nil
}
