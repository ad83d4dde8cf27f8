package e2e

import (
	"strings"

	"icode/test/harness"
)

// WritePersona writes a card whose name is its id in capitals, and returns its path.
func WritePersona(w *harness.World, id string, keys ...string) string {
	fields := strings.Join(append([]string{"name: " + strings.ToUpper(id)}, keys...), "\n")
	return w.WriteConfig("personas/"+id+"/persona.md", MarkdownAgent(fields, "You speak as "+id+" does."))
}
