package toolrun

import (
	"encoding/json"
	"errors"

	"icode/domain/clip"
)

// failedSubject says what a call was about that got no title, since it could not be prepared.
func (c *call) failedSubject() string {
	if quoting, ok := errors.AsType[*QuotingError](c.err); ok {
		return quoting.Title.Subject
	}
	var given map[string]any
	_ = json.Unmarshal(c.Arguments, &given) // broken arguments name nothing
	for _, name := range []string{"command", "pattern", "path", "url", "query"} {
		if text, ok := given[name].(string); ok {
			return clip.Line(text, problemChars)
		}
	}
	return ""
}
