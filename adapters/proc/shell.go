package proc

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"

	"icode/ports"
)

// Windows PowerShell writes in the console's code page, and every PowerShell turns a program's exit code into 1.
// SetShouldExit is used since exit would drop a table that is still being laid out. A restricted
// PowerShell may refuse either step, which must not fail the command.
const (
	powerShellBefore = "try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}\n"
	powerShellAfter  = "\n\nif (-not $?) { $code = if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }; " +
		"try { $Host.SetShouldExit($code) } catch { exit $code } }"
)

// DetectShell finds the shell for an agent's commands. On Windows that is Git Bash,
// if it is installed: models write it best, and its commands can be checked.
func DetectShell(getenv func(string) string) ports.Shell {
	shell := UserShell(getenv)
	if !ports.OnWindows {
		return shell
	}
	bash, found := firstShell(gitBashPlaces(getenv)...)
	if !found {
		return shell
	}
	bash.Name, bash.Others = ports.GitBash, []ports.Shell{shell}
	return bash
}

// UserShell finds the user's own shell: $SHELL if it is a known one that exists,
// else the best that the system has.
func UserShell(getenv func(string) string) ports.Shell {
	choices, last := []string{getenv("SHELL"), "bash", "/bin/bash", "sh"}, "/bin/sh"
	if ports.OnWindows {
		choices, last = []string{"pwsh", "powershell"}, cmp.Or(getenv("ComSpec"), "cmd.exe")
	}
	if shell, found := firstShell(choices...); found {
		return shell
	}
	return shellAt(last)
}

// gitBashPlaces leaves the PATH's bash out, which may be WSL's and see other files.
func gitBashPlaces(getenv func(string) string) (places []string) {
	roots := []string{filepath.Join(getenv("ProgramFiles"), "Git"), filepath.Join(getenv("LOCALAPPDATA"), "Programs", "Git")}
	if git, err := exec.LookPath("git"); err == nil { // in cmd, in mingw64\bin, or among Scoop's shims
		above := filepath.Dir(filepath.Dir(git))
		roots = append(roots, above, filepath.Dir(above), filepath.Join(above, "apps", "git", "current"))
	}
	for _, root := range roots {
		if filepath.IsAbs(root) {
			places = append(places, filepath.Join(root, "bin", "bash.exe"))
		}
	}
	return places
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
	shell := ports.Shell{Name: name, Argv: append([]string{path}, flags(name)...)}
	if name == "pwsh" || name == "powershell" {
		shell.Before, shell.After = powerShellBefore, powerShellAfter
	}
	return shell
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
