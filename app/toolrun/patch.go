package toolrun

import (
	"encoding/json"

	"icode/domain/edit"
	"icode/domain/history"
	"icode/ports"
)

// asPatch reads a shell command that only applies a patch as the call that it
// stands for, since no shell has that command. Any other call comes back as it is.
func (g *Gate) asPatch(call ports.ToolCall) ports.ToolCall {
	shell := g.Spec(call.Name)
	if shell.Kind != ports.KindShell || g.find(ports.PatchTool) == nil {
		return call
	}
	var given struct {
		Command    string `json:"command"`
		WorkingDir string `json:"working_dir"`
	}
	arguments, ok := history.Arguments(call)
	if !ok || json.Unmarshal(respell(arguments, shell), &given) != nil {
		return call
	}
	if patch, ok := edit.PatchInCommand(given.Command, given.WorkingDir); ok {
		arguments, _ = json.Marshal(map[string]string{"input": patch}) // strings always marshal
		call.Name, call.Arguments = ports.PatchTool, string(arguments)
	}
	return call
}
