package ports_test

import (
	"testing"

	"icode/ports"
)

func TestEverySpellingOfAWindowsPathBecomesOne(t *testing.T) {
	for want, spellings := range map[string][]string{
		`C:\Users\a`: {
			`C:\Users\a`, `c:/Users/a`, `/c/Users/a`, `/C/Users/a`, `/cygdrive/c/Users/a`, `/mnt/c/Users/a`, `c:Users\a`,
			`\\?\C:\Users\a`, `//./c:/Users/a`, `\??\C:\Users\a`, `\\localhost\C$\Users\a`, `\\?\UNC\127.0.0.1\c$\Users\a`,
			`C:\Users.\a. .`, `C:\Users::$INDEX_ALLOCATION\a::$data`,
		},
		`C:\`:          {`/c`, `/c/`, `C:`, `\\localhost\c$`},
		`D:\repo\a`:    {`\repo\a`, `/repo/a`, `d:a`},
		`D:\c\a`:       {`\c\a`},
		`D:\tmpl`:      {`/tmpl`},
		`T:\Temp\a`:    {`/tmp/a`},
		`..\.\.env`:    {`.././.env`, `..\.\.env.`},
		`\\host\c$\a`:  {`//host/c$/a`, `\\?\UNC\host\c$\a`},
		`\\.\pipe\one`: {`\\.\pipe\one`},
		``:             {``},
	} {
		for _, spelling := range spellings {
			if got := ports.WindowsPath(`D:\repo`, `T:\Temp`, spelling); got != want {
				t.Errorf("%s became %s, want %s", spelling, got, want)
			}
		}
	}
	if got := ports.WindowsPath(`\\host\share\repo`, "", `\a`); got != `\\host\share\a` {
		t.Errorf(`\a on a share became %s`, got)
	}
}

func TestEverySpellingOfAProgramHasOneName(t *testing.T) {
	for want, spellings := range map[string][]string{
		"npm":       {"npm", "NPM.CMD", "npm.bat", "npm.com", "npm.ps1", "npm.exe.", `C:\a b\npm.cmd`, "/usr/bin/npm"},
		"ssh":       {"ſsh", "ßh", "ẞh"},
		"python3.1": {"python3.1", "Python3.1.exe"},
	} {
		for _, spelling := range spellings {
			if got := ports.ProgramName(spelling); got != want {
				t.Errorf("%s is named %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestScriptsGetGitBashWhereThatIsTheShell(t *testing.T) {
	shell := ports.Shell{Name: ports.GitBash, Argv: []string{`C:\Git\bin\bash.exe`, "-c"}}
	for program, want := range map[string]string{"bash": shell.Argv[0], "sh": shell.Argv[0], "node": "node"} {
		if got := shell.Interpreter(program); got != want {
			t.Errorf("%s is run by %s, want %s", program, got, want)
		}
	}
}
