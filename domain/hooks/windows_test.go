package hooks

import (
	"testing"

	"icode/app/pattern"
	"icode/app/tools/catalog"
	"icode/ports"
	"icode/test/harness"
)

func TestGuardsSeeThroughTheSpellingOfAProgramWhereCaseIsIgnored(t *testing.T) {
	ours := clean(t, guard("tool_name: pwsh, args: {command: {regex: '(^|& *)npm publish'}}")).Hooks[0]
	written := ports.PluginHook{Event: "PreToolUse", If: "Bash(npm publish *)", Command: "x"}
	plugins, err := FromPlugin(catalog.Tools(), ports.Plugin{}, written, pattern.Compile)
	harness.Must(t, err)
	for command, want := range map[string]bool{
		"npm.cmd publish": true, "cd x && NPM publish": true, `& "C:\a b\npm.ps1" publish`: true, "npm.cmd test": false,
	} {
		tool := Tool{Name: "powershell", Kind: ports.KindShell, Args: Fields{"command": command}.JSON()}
		occasion := Occasion{Event: BeforeToolCall, Tool: &tool}
		for _, hook := range []Hook{ours, plugins} {
			harness.Equal(t, command, hook.Applies(Scope{IgnoresCase: true}, occasion), want)
			harness.Equal(t, command+" where case counts", hook.Applies(Scope{}, occasion), false)
		}
	}
}

func TestCmdFillsInAPluginsVariables(t *testing.T) {
	run := Run{Shell: `node "${ROOT}/a.js" $ROOT ${OTHER}`, Env: []string{`ROOT=C:\a&b`}}
	harness.Equal(t, "line", run.ForCmd(), `node "%ROOT%/a.js" %ROOT% ${OTHER}`)
}
