package slips

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

// Object rewrites a call's arguments as the JSON object that they plainly stand for.
// It takes a code fence or a list around the object, stray closers or a second copy after it, and
// the habits of Python and JavaScript: single quotes, bare keys, True, None, trailing commas,
// raw line breaks in a string and backslashes that are not doubled.
func Object(written string) (object string, ok bool) {
	start := strings.IndexByte(written, '{')
	if start < 0 || !isWrapping(written[:start]) {
		return "", false
	}
	object, rest := firstObject(written[start:])
	if strings.HasPrefix(rest, "{") { // some servers stream an empty object first, or the same one twice
		first := object
		object, rest = firstObject(rest)
		if first != "{}" && first != object {
			return "", false
		}
	}
	return object, isWrapping(rest) && json.Valid([]byte(object))
}

// isWrapping reports text around an object that cannot be a part of the arguments.
func isWrapping(text string) bool {
	text = strings.NewReplacer("```json", "", "</tool_call>", "", "</function>", "", "<|call|>", "").Replace(text)
	return strings.Trim(text, " \t\r\n`[]};") == ""
}

// firstObject rewrites text up to the brace that closes its first one. The object is "" if that cannot be done.
func firstObject(text string) (object, rest string) {
	var out []byte
	for depth := 0; text != ""; {
		token, size := text[:1], 1
		switch c := text[0]; {
		case c == '"' || c == '\'':
			if token, size = quoted(text); size == 0 {
				return "", ""
			}
		case isWordByte(c):
			token, size = word(text)
		case c == ',' && startsWith(text[1:], "}]"):
			token = ""
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
		out, text = append(out, token...), text[size:]
		if depth == 0 {
			return string(out), strings.TrimSpace(text)
		}
	}
	return "", ""
}

// startsWith reports whether one of the marks is the first thing after any blanks.
func startsWith(text, marks string) bool {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	return text != "" && strings.IndexByte(marks, text[0]) >= 0
}

func isWordByte(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// word rewrites the bare key or constant that starts a text, and says how long it was.
func word(text string) (token string, size int) {
	for size < len(text) && isWordByte(text[size]) {
		size++
	}
	switch token = text[:size]; {
	case startsWith(text[size:], ":"):
		return `"` + token + `"`, size
	case token == "True", token == "False":
		return strings.ToLower(token), size
	case token == "None":
		return "null", size
	}
	return token, size
}

// quoted rewrites the string that starts a text, and says how long it was: 0 if it has no one reading.
func quoted(text string) (token string, size int) {
	quote, out := text[0], []byte{'"'}
	// With both, as in C:\new\dir, there is no telling whether \n is a line break.
	var escapes, loneBackslashes bool
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote && escapes && loneBackslashes:
			return "", 0
		case c == quote:
			return string(out) + `"`, i + 1
		case c == '"':
			out = append(out, `\"`...)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		case c != '\\' || i+1 == len(text):
			out = append(out, c)
		case text[i+1] == '\'' && quote == '\'':
			out, i = append(out, '\''), i+1
		case text[i+1] == '\'': // a needless escape, or one that belongs to the text
			return "", 0
		case strings.IndexByte(`"\/bfnrtu`, text[i+1]) >= 0:
			escapes = escapes || text[i+1] != '"'
			out, i = append(out, c, text[i+1]), i+1
		default:
			out, loneBackslashes = append(out, `\\`...), true
		}
	}
	return "", 0
}
