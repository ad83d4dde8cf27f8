package persona

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"icode/domain/persona"
	"icode/ports"
)

// Add writes a card with a name and an identity, for the user to fill in further.
func (l Library) Add(ctx context.Context, id, name, identity string) (ports.Persona, error) {
	name, identity = strings.TrimSpace(name), strings.TrimSpace(identity)
	switch {
	case !persona.ValidID(id):
		return ports.Persona{}, ports.Errorf(ports.CodeInvalidInput,
			"%.80q is no id. Use up to 64 of a-z, 0-9 and single dashes, as in release-notes.", id)
	case l.find(id) != "":
		return ports.Persona{}, ports.Errorf(ports.CodeInvalidInput,
			"There is a persona %s already. Edit %s, or choose another id.", id, l.find(id))
	case name == "" || identity == "":
		return ports.Persona{}, ports.Errorf(ports.CodeInvalidInput, "A persona needs a name, and a text on who it is.")
	}
	quoted, _ := json.Marshal(name) // a string always encodes, and YAML reads it
	path := filepath.Join(l.Home, folderName, id, cardName)
	content := fmt.Appendf(nil, "---\nname: %s\n---\n%s\n", quoted, identity)
	if err := l.Files.Write(ctx, path, content, 0o600); err != nil {
		return ports.Persona{}, ports.Errorf(ports.CodeStorage, "Cannot save %s: %w.", path, err)
	}
	return l.read(id, path)
}

// OwnFolder is that of a persona in the icode home, even if its card is broken.
func (l Library) OwnFolder(id string) (string, error) {
	switch path := l.find(id); path {
	case "":
		return "", errNotFound(id)
	case filepath.Join(l.Home, folderName, id, cardName):
		return filepath.Dir(path), nil
	default:
		return "", ports.Errorf(ports.CodeInvalidInput, "%s is Kiki's, and icode changes nothing there.", path)
	}
}
