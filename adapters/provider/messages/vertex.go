package messages

import (
	"net/url"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// vertexVersion stands in the body, where Anthropic's own API has a header.
const vertexVersion = "vertex-2023-10-16"

// onVertex reports whether Google serves the model, which it wants named in the path.
func (c *Codec) onVertex() bool { return c.profile.Provider == ports.ProviderVertex }

func (c *Codec) vertexPath() string {
	method := ":rawPredict"
	if c.options.Stream {
		method = ":streamRawPredict"
	}
	return "models/" + url.PathEscape(c.profile.ModelID) + method
}

func (c *Codec) adaptToVertex(body wire.Body) {
	if c.onVertex() {
		delete(body, "model")
		body["anthropic_version"] = vertexVersion
	}
}
