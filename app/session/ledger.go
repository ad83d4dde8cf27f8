package session

import (
	"slices"

	"icode/ports"
)

// ledger is a conversation and what follows from it.
type ledger struct {
	items         []ports.Item
	turn          int
	lastSeq       int // of items that were rolled back too
	todos         []ports.Todo
	spent         ports.Usage
	contextTokens int
	lastReply     ports.Usage
	compacted     bool
	slim          int // how many of the first items have been shed
}

func (l *ledger) add(item ports.Item) {
	l.items = append(l.items, item)
	l.turn, l.lastSeq = max(l.turn, item.Turn), max(l.lastSeq, item.Seq)
	l.spent = l.spent.Plus(item.Usage())
	switch {
	case item.Compaction != nil:
		l.compacted, l.contextTokens = true, item.Compaction.TokensAfter
	case item.Reply != nil:
		l.lastReply = item.Reply.Usage
		l.contextTokens = l.lastReply.Input + l.lastReply.Output
	case item.Result != nil && item.Result.View.Todo != nil:
		l.todos = item.Result.View.Todo.Todos
	}
}

// awaitsReply reports whether the last thing that the model would be sent calls for a reply.
func (l *ledger) awaitsReply() bool {
	for _, item := range slices.Backward(l.items) {
		if item.Failure() == nil {
			return item.User != nil || item.Result != nil
		}
	}
	return false
}

// cutOff reports whether the last item is a reply that reached the output limit.
func (l *ledger) cutOff() bool {
	n := len(l.items)
	return n > 0 && l.items[n-1].Reply != nil && l.items[n-1].Reply.Stop == ports.StopLength
}

// seen lists the file contents that the model has been shown, oldest first.
func (l *ledger) seen() []ports.FileStamp {
	var stamps []ports.FileStamp
	for _, item := range l.items {
		if item.Result != nil {
			stamps = append(stamps, item.Result.Seen...)
		}
	}
	return stamps
}

// shed frees the bulk of the items that a summary has replaced, so that a long
// run does not grow with its output. The store has them whole.
func (l *ledger) shed(through int) {
	l.items = slices.Clone(l.items) // others may be reading it
	for i := l.slim; i < len(l.items) && l.items[i].Seq <= through; i++ {
		l.items[i], l.slim = slim(l.items[i]), i+1
	}
}

// slim keeps of an item what later summaries and the session's state are made from.
func slim(item ports.Item) ports.Item {
	switch {
	case item.Reply != nil:
		reply := ports.Reply{Stop: item.Reply.Stop, Usage: item.Reply.Usage}
		for _, call := range item.Reply.Calls() {
			reply.Parts = append(reply.Parts, ports.Part{Kind: ports.PartCall, Call: &ports.ToolCall{ID: call.ID, Name: call.Name}})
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
