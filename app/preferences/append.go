package preferences

import (
	"context"
	"slices"
	"strings"

	"icode/app/config"
	"icode/ports"
)

// Append adds items to a list in the user's file, and keeps what is there.
func (e Editor) Append(ctx context.Context, key ports.ListKey, items []string) error {
	file := e.Config.Values.UserFile()
	return e.Config.Deps.Writer.Update(ctx, file, func() ([]byte, error) {
		content, err := e.Config.Files.Read(file)
		if err != nil {
			return nil, err
		}
		document, err := e.Config.Files.YAML.Parse(file, content)
		if err != nil {
			return nil, err
		}
		now := config.New(e.Config.Deps)
		if err := now.CheckGuards(); err != nil { // the list as read may lack what the user wrote
			return nil, err
		}
		list := ports.Node{Kind: ports.NodeList}
		for _, item := range slices.Concat(now.Settings().List(key), items) {
			list.Items = append(list.Items, ports.TextNode(item))
		}
		return e.Config.Files.YAML.Rewrite(file, content, withValue(document, string(key), list))
	})
}

// withValue sets a dotted key where the document has it, be that nested or not.
func withValue(document ports.Node, key string, value ports.Node) ports.Node {
	first, rest, nested := strings.Cut(key, ".")
	if !nested || document.Has(key) {
		return document.With(key, value)
	}
	return document.With(first, withValue(document.Get(first), rest, value))
}
