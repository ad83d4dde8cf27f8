//go:build interop && linux

package interop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// facts are what a program was seen to do: a value for each name.
type facts map[string]string

// compare counts the values that the other has too, and lists the rest as "name: this -> other".
// What only the other has is no difference, and a missing object or list is one, whatever it holds.
func (f facts) compare(other facts) (same int, different []string) {
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		holds := func(outer string) bool { return strings.HasPrefix(name, outer) }
		switch value := f[name]; {
		case slices.ContainsFunc(missing, holds):
		case value != other[name]:
			different = append(different, fmt.Sprintf("%s: %s -> %s", name, value, cmp.Or(other[name], "absent")))
			missing = append(missing, name+".", name+"[")
		case value != "object" && value != "list":
			same++
		}
	}
	return same, different
}

// add takes a list of words as a set, and knows the objects in a list by their names.
func (f facts) add(name, key string, value any) {
	switch value := value.(type) {
	case object:
		f[name] = "object"
		for key, field := range value {
			f.add(name+"."+key, key, field)
		}
	case []any:
		f[name] = "list"
		for i, item := range value {
			if word, isWord := item.(string); isWord {
				f[name+"["+word+"]"] = "listed"
			} else {
				f.add(name+"["+identity(item, i)+"]", key, item)
			}
		}
	default:
		f[name] = scalar(key, value)
	}
}

func identity(item any, index int) string {
	fields, _ := item.(object)
	if fields["role"] != nil { // messages are known by their order
		return strconv.Itoa(index)
	}
	for _, key := range []string{"key", "optionId", "name", "node_id", "id", "path"} {
		if name, ok := fields[key].(string); ok {
			return name
		}
	}
	return strconv.Itoa(index)
}

// varying lists the keys whose values are made up for each run, or are a program's own words.
const varying = `session_id sessionId restored_session_id run_id call_id callId toolCallId requestId request_id
	invocationId invocation_id parentCallId parent_call_id usageSourceId compressedContextId updatedAt base_url
	duration duration_ms durationMs description message details error instructions tool_description hint
	rawOutput source_digest lastError createdAt calibrationRatio localTokens systemOverheadTokens`

func scalar(key string, value any) string {
	text, isText := value.(string)
	switch _, isNumber := value.(float64); {
	case key == "timestamp" && isText:
		return regexp.MustCompile(`\d`).ReplaceAllString(text, "0")
	case key == "timestamp", (isNumber || text != "") && slices.Contains(strings.Fields(varying), key):
		return fmt.Sprintf("some %T", value)
	}
	encoded, _ := json.Marshal(value) // it came from JSON
	return string(encoded)
}
