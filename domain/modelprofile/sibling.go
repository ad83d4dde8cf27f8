package modelprofile

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

// SiblingPrefix is what, before a model's id, selects that model on the server of this entry.
func (e Entry) SiblingPrefix() string {
	if e.source.File == "" {
		return e.service.short() + "/"
	}
	id, _, _ := strings.Cut(e.Profile.ID, "@")
	return id + "@"
}

// UsesProfile reports whether the model with an id is a profile's own, or another on its server.
func UsesProfile(modelID, profileID string) bool {
	return modelID == profileID || strings.HasPrefix(modelID, profileID+"@")
}

// SiblingDraft would give a PROFILE@model-id a file of its own. Any other entry has none.
func (e Entry) SiblingDraft() (ports.ModelDraft, bool) {
	if e.Profile.Path != "" || e.source.File == "" {
		return ports.ModelDraft{}, false
	}
	draft := ports.ModelDraft{Values: map[ports.ModelKey]string{}}
	for _, key := range Keys() {
		draft.Values[key.Name] = key.Text(e.source)
	}
	return draft, true
}

// sibling reads PROFILE@model-id: another model on a profile's server. It takes
// the file's way to the server, and nothing that describes the file's own model.
func (s Set) sibling(selector string) (Entry, bool) {
	name, modelID, _ := strings.Cut(selector, "@")
	if _, direct := withoutFile(name); direct || modelID == "" { // Vertex's model ids hold an @
		return Entry{}, false
	}
	base, err := s.Find(name)
	if err != nil || base.Profile.Path == "" {
		return Entry{}, false
	}
	if base.Err != nil || base.Profile.ModelID == modelID {
		return base, true
	}
	document := base.source
	document.Fields = slices.DeleteFunc(slices.Clone(document.Fields), func(field ports.Field) bool {
		return !strings.HasPrefix(field.Name, "http_") && !slices.Contains([]string{
			"provider", "api_style", "base_url", "api_key", "api_key_command",
			"verify_ssl", "bypass_proxy", "stream", "stream_requires_finish_reason",
		}, field.Name)
	})
	if options := base.options.forServer(); len(options) > 0 {
		encoded, _ := json.Marshal(options) // they were JSON, or YAML that JSON can hold
		document = document.With("chat_options", ports.TextNode(string(encoded)))
	}
	entry := FromYAML(document.With("name", ports.TextNode(modelID)).With("model_id", ports.TextNode(modelID)))
	entry.Profile.ID, entry.Profile.Path = base.Profile.ID+"@"+modelID, ""
	entry.Profile.Vision = true // until the catalogue or the server says otherwise
	return entry, true
}

// forServer keeps the options that open the server, or limit who may see and keep a conversation.
func (o object) forServer() object {
	kept := maps.Clone(o)
	maps.DeleteFunc(kept, func(name string, _ any) bool {
		return !slices.Contains([]string{"extra_headers", "provider", "store"}, name)
	})
	if body, ok := o["extra_body"].(map[string]any); ok && len(object(body).forServer()) > 0 {
		kept["extra_body"] = object(body).forServer()
	}
	return kept
}
