package chat

import "icode/adapters/tui/composer"

// resources lists what can be mentioned of the MCP servers.
func (l *commandList) resources() (items []composer.Item) {
	for _, resource := range l.state.runtime.Resources {
		items = append(items, composer.Item{Name: resource.Mention, Detail: resource.Name})
	}
	return items
}
