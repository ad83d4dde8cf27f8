package history

import (
	"slices"

	"icode/ports"
)

// Growing gives the Messages of a conversation to which items are only added.
// It builds just the new ones where it can, and hands out the others as they are,
// so that ports.Message.Same lets Scale and the codecs skip them.
type Growing struct {
	builder
	seen int // items
}

// Messages is the function of that name, for items that start with those of the last call.
func (g *Growing) Messages(items []ports.Item, target Target) []ports.Message {
	if g.seen > 0 && g.target == target && selfContained(items[g.seen:]) {
		g.add(items[g.seen:])
	} else {
		g.builder = builder{target: target, omitted: map[ports.Omission]int{}}
		g.add(current(items))
	}
	g.seen = len(items)
	return slices.Clip(g.messages)
}

// selfContained reports whether items leave the messages before them as they are.
func selfContained(items []ports.Item) bool {
	replied := false
	for _, item := range items {
		replied = replied || item.Reply != nil
		if item.Compaction != nil || (item.Notice != nil && item.Notice.Omit != "") || (item.Result != nil && !replied) {
			return false
		}
	}
	return true
}
