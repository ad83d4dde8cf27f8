package notebook

import (
	"bytes"
	"encoding/json"
	"strings"
)

// value is a JSON value, and where it stands in the text that holds it.
type value struct {
	key   string // in an object
	raw   string
	start int
}

func (v value) end() int { return v.start + len(v.raw) }

// children lists the members of an object or the elements of an array, which is valid JSON.
func children(text string) (values []value) {
	decoder := json.NewDecoder(strings.NewReader(text))
	open, _ := decoder.Token()
	for decoder.More() {
		var v value
		if open == json.Delim('{') {
			key, _ := decoder.Token()
			v.key, _ = key.(string)
		}
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			break
		}
		v.start = int(decoder.InputOffset()) - len(raw)
		v.raw = text[v.start : v.start+len(raw)]
		values = append(values, v)
	}
	return values
}

// member finds the last of that key, which is the one that counts.
func member(object, key string) (found value) {
	for _, v := range children(object) {
		if v.key == key {
			found = v
		}
	}
	return found
}

// margin is the white space before the first child of an object or array.
func margin(text string) string {
	inside := strings.TrimSpace(text)[1:]
	return inside[:len(inside)-len(strings.TrimLeft(inside, " \t\r\n"))]
}

// quote writes a string as Jupyter does, with few escapes.
func quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// layout is how a file is indented. The zero value writes all on one line.
type layout struct{ newline, step string }

func layoutOf(text string) layout {
	first := margin(text)
	at := strings.LastIndex(first, "\n") + 1
	if at == 0 {
		return layout{}
	}
	return layout{newline: first[:at], step: first[at:]}
}

func (l layout) margin(depth int) string { return l.newline + strings.Repeat(l.step, depth) }

// wrap writes an object or array that stands at a depth.
func (l layout) wrap(open string, children []string, closing string, depth int) string {
	if len(children) == 0 {
		return open + closing
	}
	return open + l.margin(depth+1) + strings.Join(children, ","+l.margin(depth+1)) + l.margin(depth) + closing
}

// multiline is a text that a notebook holds as one string, or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = multiline(strings.Join(lines, ""))
	return nil
}
