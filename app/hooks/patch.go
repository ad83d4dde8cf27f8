package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"icode/app/toolrun"
	"icode/domain/edit"
	"icode/domain/hooks"
	"icode/ports"
)

// fileCall is the call of edit_file or write_file that would do to one file what a patch does.
type fileCall struct {
	tool    *hooks.Tool
	removes bool
}

// fileCalls is how hooks see a patch, so that those written for the other two
// tools hold for it. It is nil for any other call, and for a patch that cannot be read.
func fileCalls(call toolrun.Call) (calls []fileCall) {
	var args map[string]json.RawMessage
	var input string
	if call.Tool != ports.PatchTool {
		return nil
	}
	if json.Unmarshal(call.Arguments, &args) != nil || json.Unmarshal(args["input"], &input) != nil {
		return nil
	}
	add := func(name string, removes bool, args hooks.Fields) {
		tool := &hooks.Tool{Name: name, Kind: call.Kind, CallID: call.ID, Args: args.JSON(), Via: call.Tool}
		calls = append(calls, fileCall{tool, removes})
	}
	parts, _ := edit.ParsePatch(input) // the tool reports the error
	for _, part := range parts {
		var before, after []string
		for _, hunk := range part.Hunks {
			before, after = append(before, hunk.Before()...), append(after, hunk.After()...)
		}
		old, written := strings.Join(before, "\n"), cmp.Or(part.Content, strings.Join(after, "\n"))
		moves := part.MoveTo != "" && part.MoveTo != part.Path
		if part.Operation == edit.Update {
			add("edit_file", moves, hooks.Fields{"path": part.Path, "old_string": old, "new_string": written})
		}
		if part.Operation == edit.Delete || moves {
			add("write_file", true, hooks.Fields{"path": part.Path, "content": "", "overwrite": true})
		}
		if part.Operation == edit.Add || moves {
			add("write_file", false, hooks.Fields{"path": cmp.Or(part.MoveTo, part.Path), "content": written})
		}
	}
	return calls
}

// beforePatch refuses a patch if a hook blocks, or would rewrite, any of its changes.
func (r *Runner) beforePatch(ctx context.Context, calls []fileCall) error {
	for _, call := range calls {
		given := call.tool.Args
		if err := r.before(ctx, call.tool); err != nil {
			return err
		}
		if !bytes.Equal(given, call.tool.Args) {
			return &toolrun.Denial{
				ByHook: true, Problem: "rewritten by a hook",
				Message: "A hook rewrites one of these changes, which a patch does not allow, so no file changed. " +
					"Make them with edit_file or write_file.",
			}
		}
	}
	return nil
}

// endedCalls is a call as the hooks after it see it. A formatter has no use for a file that is gone.
func endedCalls(call toolrun.Call, result ports.ToolResult) (ended []*hooks.Tool) {
	if command := typedCommand(call); command != nil {
		return []*hooks.Tool{toolOf(call), command}
	}
	calls := fileCalls(call)
	if calls == nil {
		return []*hooks.Tool{toolOf(call)}
	}
	for _, call := range calls {
		if !call.removes || result.Status != ports.CallOK {
			ended = append(ended, call.tool)
		}
	}
	return ended
}
