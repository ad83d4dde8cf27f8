package session

import (
	"slices"

	"icode/domain/thread"
	"icode/ports"
)

// conversation is the items of a session, and what follows from them.
type conversation struct {
	items         []ports.Item
	turn          int
	lastSeq       int // of items that were rolled back too
	todos         []ports.Todo
	spent         ports.Usage
	contextTokens int
	lastReply     ports.Usage
	compacted     bool
	trimmed       int // how many of the first items have been trimmed
	cause         ports.Cause
	begun         int // the Seq of the latest message that started a turn
}

func (c *conversation) add(item ports.Item) {
	c.items = append(c.items, item)
	c.turn, c.lastSeq = max(c.turn, item.Turn), max(c.lastSeq, item.Seq)
	c.spent = c.spent.Plus(item.Usage())
	switch {
	case item.User != nil:
		c.cause = thread.After(c.cause, *item.User)
		if !item.User.Injected {
			c.begun = item.Seq
		}
	case item.Compaction != nil:
		c.compacted, c.contextTokens = true, item.Compaction.TokensAfter
	case item.Reply != nil:
		c.lastReply = item.Reply.Usage
		c.contextTokens = c.lastReply.Input + c.lastReply.Output
	case item.Result != nil && item.Result.View.Todo != nil:
		c.todos = item.Result.View.Todo.Todos
	}
}

// awaitsReply reports whether the last thing that the model would be sent calls for a reply.
func (c *conversation) awaitsReply() bool {
	for _, item := range slices.Backward(c.items) {
		if item.Failure() == nil {
			return item.User != nil || item.Result != nil
		}
	}
	return false
}

// cutOff reports whether the last item is a reply that reached the output limit.
func (c *conversation) cutOff() bool {
	n := len(c.items)
	return n > 0 && c.items[n-1].Reply != nil && c.items[n-1].Reply.Stop == ports.StopLength
}

// seen lists the file contents that the model has been shown, oldest first.
func (c *conversation) seen() []ports.FileStamp {
	var stamps []ports.FileStamp
	for _, item := range c.items {
		if item.Result != nil {
			stamps = append(stamps, item.Result.Seen...)
		}
	}
	return stamps
}

// trim frees the bulk of the items that a summary has replaced, so that a long
// run does not grow with its output. The store has them whole.
func (c *conversation) trim(through int) {
	c.items = slices.Clone(c.items) // others may be reading it
	for i := c.trimmed; i < len(c.items) && c.items[i].Seq <= through; i++ {
		c.items[i], c.trimmed = withoutBulk(c.items[i]), i+1
	}
}

// withoutBulk keeps of an item what later summaries and the session's state are made from.
func withoutBulk(item ports.Item) ports.Item {
	switch {
	case item.Reply != nil:
		reply := ports.Reply{Stop: item.Reply.Stop, Usage: item.Reply.Usage}
		for _, call := range item.Reply.Calls() {
			reply.Parts = append(reply.Parts, ports.Part{
				Kind: ports.PartCall,
				Call: &ports.ToolCall{ID: call.ID, Name: call.Name},
			})
		}
		item.Reply = &reply
	case item.Result != nil && !item.Result.Lasting:
		result := *item.Result
		result.Text, result.Images, result.View = "", nil, ports.View{Todo: result.View.Todo}
		item.Result = &result
	case item.Compaction != nil:
		compaction := *item.Compaction
		compaction.Summary, compaction.Text = "", ""
		item.Compaction = &compaction
	}
	return item
}

func (c *conversation) firstPrompt() string {
	for _, item := range c.items {
		if item.User != nil {
			return item.User.Text
		}
	}
	return ""
}
