package toolrun

import (
	"encoding/json"
	"maps"
	"slices"

	"icode/ports"
)

// meant is our name for a parameter that models know from other agents' tools, or "".
func meant(name string) string {
	switch name {
	case "file_path", "filePath", "filepath", "filename", "file":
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
	names := slices.Sorted(maps.Keys(given))
	var schema struct{ Properties map[string]json.RawMessage }
	foreign := func(name string) bool { return name == "offset" || meant(name) != "" }
	if !slices.ContainsFunc(names, foreign) || json.Unmarshal(tool.Schema, &schema) != nil {
		return arguments
	}
	open := func(name string) bool { return schema.Properties[name] != nil && given[name] == nil }
	for _, name := range names {
		if schema.Properties[name] == nil && open(meant(name)) {
			given[meant(name)] = given[name]
			delete(given, name)
		}
	}
	if lines, ok := lineRange(given["offset"], given["limit"]); ok && open("line_range") {
		given["line_range"] = lines
		delete(given, "offset")
		delete(given, "limit")
	}
	respelled, _ := json.Marshal(given) // its values are valid JSON
	return respelled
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
