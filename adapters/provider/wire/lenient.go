package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	quickjson "github.com/segmentio/encoding/json"
)

// maxDeltaBytes is more than the usual piece of a stream takes.
const maxDeltaBytes = 2048

// Unmarshal decodes what fits: a field of an unexpected type is left empty.
// Broken JSON is a reply that was cut off.
func Unmarshal(data []byte, target any) error {
	// The quicker decoder gives up at the first mistake, and the other then goes over the same fields.
	if len(data) <= maxDeltaBytes && quickjson.Unmarshal(data, target) == nil {
		return nil
	}
	err := json.Unmarshal(data, target)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err == nil || mistyped {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrCutOff, err)
}

// Raw encodes a value that is made of decoded JSON, which cannot fail.
func Raw(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// With encodes an object, which may be nil, with one more member.
func With(object map[string]json.RawMessage, key string, value any) json.RawMessage {
	members := map[string]json.RawMessage{}
	maps.Copy(members, object)
	members[key] = Raw(value)
	return Raw(members)
}

// IsNull reports whether a value is absent or null.
func IsNull(value json.RawMessage) bool {
	return len(value) == 0 || string(value) == "null"
}

// Count is a whole number, also when it is written as 12.0 or "12". Anything
// else is zero.
type Count int

// UnmarshalJSON implements json.Unmarshaler.
func (c *Count) UnmarshalJSON(data []byte) error {
	if n, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && n >= 0 && n <= math.MaxInt32 {
		*c = Count(n)
	}
	return nil
}

// Literal is the value of a string, or the JSON text of anything else: call
// arguments come as objects, and ids and codes as numbers.
type Literal string

// UnmarshalJSON implements json.Unmarshaler.
func (l *Literal) UnmarshalJSON(data []byte) error {
	switch {
	case IsNull(data):
	case data[0] == '"':
		text, err := unquote(data)
		*l = Literal(text)
		return err
	default:
		*l = Literal(data)
	}
	return nil
}

// Content is text that comes as a string, as a part or as a list of parts.
type Content struct {
	Text     string
	Thinking string // from parts that are marked as such
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) (err error) {
	switch {
	case IsNull(data):
	case data[0] == '"':
		c.Text, err = unquote(data)
	default:
		var value any
		err = Unmarshal(data, &value)
		var parts gathered
		parts.add(value, &parts.text)
		c.Text, c.Thinking = parts.text.String(), parts.thinking.String()
	}
	return err
}

type gathered struct{ text, thinking strings.Builder }

func (g *gathered) add(value any, to *strings.Builder) {
	switch value := value.(type) {
	case string:
		to.WriteString(value)
	case []any:
		for _, part := range value {
			g.add(part, to)
		}
	case map[string]any:
		g.add(value["text"], to)
		g.add(value["refusal"], to)
		g.add(value["thinking"], &g.thinking)
	}
}

// unquote reads a JSON string that is known to be valid. Most deltas have no
// escapes, and are spared a second decoder.
func unquote(data []byte) (string, error) {
	if bytes.IndexByte(data, '\\') < 0 && utf8.Valid(data) {
		return string(data[1 : len(data)-1]), nil
	}
	var text string
	err := json.Unmarshal(data, &text)
	return text, err
}
