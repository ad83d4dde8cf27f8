package toolrun

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"

	"icode/domain/history"
	"icode/domain/slips"
	"icode/ports"
)

// meant is our name for a parameter that models know from other agents' tools, or "".
func meant(name string) string {
	switch name {
	case "file_path", "filePath", "filepath", "filename", "file", "dir", "directory", "folder", "working_dir":
		return "path"
	case "cmd":
		return "command"
	case "workdir", "cwd":
		return "working_dir"
	case "run_in_background":
		return "background"
	case "file_text", "contents":
		return "content"
	case "old_str", "old_text", "oldString", "oldText":
		return "old_string"
	case "new_str", "new_text", "newString", "newText":
		return "new_string"
	case "replaceAll":
		return "replace_all"
	case "include":
		return "glob"
	case "limit", "head_limit":
		return "max_results"
	case "patch", "patchText":
		return "input"
	case "skill", "name":
		return "skill_name"
	case "subagent_type":
		return "profile"
	case "view_range":
		return "line_range"
	}
	return ""
}

// respell gives arguments a built-in tool's own names, ahead of the hooks and
// the approval that go by them. What has two readings stays, for the tool to refuse.
func respell(arguments json.RawMessage, tool ports.ToolSpec) json.RawMessage {
	var given map[string]json.RawMessage
	if tool.Qualified != "" || json.Unmarshal(arguments, &given) != nil {
		return arguments
	}
	var schema struct{ Properties map[string]json.RawMessage }
	if json.Unmarshal(tool.Schema, &schema) != nil {
		return arguments
	}
	written := maps.Clone(given)
	given = unwrapped(given, schema.Properties)
	ours := slices.Collect(maps.Keys(schema.Properties))
	open := func(name string) bool { return schema.Properties[name] != nil && given[name] == nil }
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if our := cmp.Or(slips.Spelling(name, ours), meant(name)); schema.Properties[name] == nil && open(our) {
			given[our] = given[name]
			delete(given, name)
		}
	}
	if script, ok := scriptOf(given["command"]); ok {
		given["command"] = script
	}
	if lines, ok := lineRange(given["offset"], given["limit"]); ok && open("line_range") {
		given["line_range"] = lines
		delete(given, "offset")
		delete(given, "limit")
	}
	if reflect.DeepEqual(given, written) {
		return arguments
	}
	respelled, _ := json.Marshal(given) // its values are valid JSON
	return respelled
}

// unwrapped takes the arguments out of a whole call that was written in their place.
func unwrapped(given, properties map[string]json.RawMessage) map[string]json.RawMessage {
	for _, key := range []string{"arguments", "parameters", "args", "input"} {
		alone := len(given) == 1 || len(given) == 2 && given["name"] != nil
		if given[key] == nil || properties[key] != nil || !alone {
			continue
		}
		var inner map[string]json.RawMessage
		object, ok := history.Arguments(ports.ToolCall{Arguments: string(given[key])})
		if ok && json.Unmarshal(object, &inner) == nil {
			return inner
		}
	}
	return given
}

// scriptOf finds the command in a list such as ["bash", "-lc", "ls"].
func scriptOf(command json.RawMessage) (json.RawMessage, bool) {
	var argv []string
	if json.Unmarshal(command, &argv) != nil || len(argv) != 3 {
		return nil, false
	}
	script, _ := json.Marshal(argv[2]) // text always marshals
	isShell := slices.Contains([]string{"bash", "sh", "zsh"}, path.Base(argv[0]))
	return script, isShell && (argv[1] == "-c" || argv[1] == "-lc")
}

// lineRange converts the first line to read, from 1, and a count of lines.
func lineRange(offset, limit json.RawMessage) (json.RawMessage, bool) {
	var numbers [2]int64
	for i, text := range []json.RawMessage{offset, limit} {
		var number json.Number // which also takes a number in quotes
		if text == nil || string(text) == "null" {
			continue
		}
		err := json.Unmarshal(text, &number)
		if err == nil {
			numbers[i], err = number.Int64()
		}
		if err != nil || numbers[i] < 0 {
			return nil, false
		}
	}
	first, last := max(numbers[0], 1), int64(-1)
	if numbers[1] > 0 {
		last = first + numbers[1] - 1
	}
	lines, _ := json.Marshal([]int64{first, last}) // numbers always marshal
	return lines, offset != nil || limit != nil
}
