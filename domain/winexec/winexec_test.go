package winexec_test

import (
	"strings"
	"testing"

	"icode/domain/winexec"
	"icode/test/harness"
)

const system = `C:\sys`

func plan(t *testing.T, program string, args ...string) winexec.Launch {
	t.Helper()
	launch, err := winexec.Plan(system, program, args)
	harness.Must(t, err)
	return launch
}

func TestArgumentsOfABatchFileStayText(t *testing.T) {
	for arg, want := range map[string]string{
		"-y": "-y", `C:\dir\`: `C:\dir\`, "新": "新", "": `""`, "a b": `"a b"`,
		"pg://h/db?a=1&b=2": `"pg://h/db?a=1&b=2"`, "a|b>c^(d)!": `"a|b>c^(d)!"`,
		`"&calc&"`: `"""&calc&"""`, `a\"b`: `"a\\""b"`, `My Dir\`: `"My Dir\\"`,
		"%PATH%": `"%%cd:~,%PATH%%cd:~,%"`,
	} {
		for _, script := range []string{`C:\a b\npx.cmd`, `C:\run.BAT`, `C:\run.cmd. `} {
			line := `"C:\sys\cmd.exe" /d /e:on /v:off /s /c ""` + script + `" ` + want + `"`
			harness.Equal(t, arg, plan(t, script, arg).Line, line)
		}
	}
}

func TestWhatCmdCannotTakeIsRefused(t *testing.T) {
	for cause, argv := range map[string][]string{
		"line break": {`C:\npx.cmd`, "a\nb"}, "too long": {`C:\cmd.exe`, "/c", strings.Repeat("x", 9000)},
	} {
		if _, err := winexec.Plan(system, argv[0], argv[1:]); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestCmdGetsALineAsTypedAndWordsAsText(t *testing.T) {
	for want, args := range map[string][]string{
		`echo "a" & dir`:          {"/d", "/s", "/c", `echo "a" & dir`},
		`npx -y "pg://h?a=1&b=2"`: {"/C", "npx", "-y", "pg://h?a=1&b=2"},
		`cd "My Dir" && node .`:   {"/c", "cd", "My Dir", "&&", "node", "."},
	} {
		launch := plan(t, `C:\sys\CMD.EXE`, args...)
		harness.Equal(t, "command", strings.Join(launch.Env, "\n"), "CHRYS_COMMAND="+want)
		harness.Contains(t, launch.Line, `"C:\sys\chcp.com" 65001`, `/s /c "!CHRYS_COMMAND!"`)
	}
}

func TestOtherProgramsKeepTheirArguments(t *testing.T) {
	for _, argv := range [][]string{{`C:\node.exe`, "-c", "a&b"}, {`C:\bash.exe`, "x.sh", "a"}, {`C:\cmd.exe`, "/?"}} {
		launch := plan(t, argv[0], argv[1:]...)
		harness.Equal(t, "argv", launch.Program+launch.Line+strings.Join(launch.Args, ""), strings.Join(argv, ""))
	}
}
