package mcp

import (
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/ports"
)

// add puts one part of a reply into a result. What a model cannot take in is named.
func add(result *ports.MCPResult, content sdk.Content) {
	say := func(format string, args ...any) { result.Texts = append(result.Texts, fmt.Sprintf(format, args...)) }
	switch content := content.(type) {
	case *sdk.TextContent:
		result.Texts = append(result.Texts, content.Text)
	case *sdk.ImageContent:
		result.Images = append(result.Images, content.Data)
	case *sdk.AudioContent:
		say("[Audio is left out: %s, %d bytes]", content.MIMEType, len(content.Data))
	case *sdk.ResourceLink:
		result.Links = true
		say("[Resource %s: %s]", content.URI, strings.TrimSpace(content.Name+" "+content.Description))
	case *sdk.EmbeddedResource:
		switch resource := content.Resource; {
		case resource == nil:
		case len(resource.Blob) == 0:
			say("[Resource %s]\n%s", resource.URI, resource.Text)
		case strings.HasPrefix(resource.MIMEType, "text/"), strings.HasSuffix(resource.MIMEType, "json"):
			say("[Resource %s]\n%s", resource.URI, resource.Blob)
		case strings.HasPrefix(resource.MIMEType, "image/"):
			result.Images = append(result.Images, resource.Blob)
		default:
			say("[Resource %s is left out: %s, %d bytes]", resource.URI, resource.MIMEType, len(resource.Blob))
		}
	}
}
