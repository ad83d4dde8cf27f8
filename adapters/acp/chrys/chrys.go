// Package chrys is iCode's dialect of the Agent Client Protocol: the shapes in which
// it describes a session, and its requests that need none. It knows no connection.
package chrys

import "icode/ports"

// Profiles answers the requests about agents, models and MCP servers.
type Profiles struct {
	Agents ports.AgentProfiles
	Models ports.ModelProfiles
	MCP    ports.MCPProbe
}

type object = map[string]any

// each converts a list, and gives an empty one as [] and not as null.
func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func invalid(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}
