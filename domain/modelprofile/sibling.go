package modelprofile

import (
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

// sibling reads PROFILE@model-id: another model on a profile's server. It takes
// the file's way to the server, and nothing that describes the file's own model.
func (s Set) sibling(selector string) (Entry, bool) {
	id, modelID, _ := strings.Cut(selector, "@")
	i := slices.IndexFunc(s, func(e Entry) bool { return e.Profile.ID == id })
	if i < 0 || modelID == "" {
		return Entry{}, false
	}
	if s[i].Err != nil {
		return s[i], true
	}
	document := s[i].source
	document.Fields = slices.DeleteFunc(slices.Clone(document.Fields), func(field ports.Field) bool {
		return !strings.HasPrefix(field.Name, "http_") && !slices.Contains([]string{
			"name", "provider", "api_style", "base_url", "api_key", "api_key_command",
			"verify_ssl", "bypass_proxy", "stream", "stream_requires_finish_reason",
		}, field.Name)
	})
	entry := FromYAML(document.With("model_id", ports.TextNode(modelID)))
	entry.Profile.ID, entry.Profile.Name, entry.Profile.Path = selector, modelID, ""
	return entry, true
}
