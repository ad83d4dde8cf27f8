package agent

import (
	"context"

	"icode/app/memory"
	memorytools "icode/app/tools/memory"
	rules "icode/domain/memory"
	"icode/ports"
)

// memoryTools gives a sub-agent the scopes of the main agent, and so of its persona.
func (b *basis) memoryTools() memorytools.Deps {
	settings, main := b.Config.Settings(), b
	for main.isSubAgent() {
		main = main.kit.caller.basis
	}
	off := !settings.Bool(ports.MemoryEnabled) || settings.Text(ports.MemoryApproval) == ports.MemoryNoTools
	if off || b.isSubAgent() && !main.Remembered.Stocked {
		return memorytools.Deps{}
	}
	return memorytools.Deps{
		View: func() memory.View {
			return b.workspace.Memory(settings, b.Project.Dir).For(b.workspace.Project.ID, main.Persona)
		},
		Clock: b.kit.Clock, Stocked: main.Remembered.Stocked, ReadOnly: b.Profile.ReadOnly, Author: b.memoryAuthor,
		Warn: func(warning ports.Warning) {
			if !b.kit.Options.Attended { // whoever is there has seen the call
				b.kit.Host.Emit(warning)
			}
		},
	}
}

// memoryAuthor reads the whole conversation, since a turn may have been compacted, or begun in another process.
func (b *basis) memoryAuthor(ctx context.Context) (source ports.MemorySource, whyProposed string) {
	source = ports.MemorySource{Writer: ports.WrittenByAgent, Session: b.kit.ID}
	items, err := b.kit.Host.Conversation(ctx)
	if len(items) > 0 {
		source.Turn = items[len(items)-1].Turn
	}
	switch {
	case !b.kit.Options.Attended || b.kit.depth > 0:
		return source, "nobody is watching this session"
	case b.kit.Options.Node != nil: // its input may be what another node has read
		return source, "a workflow, and not the user, gave this task"
	case b.Config.Settings().Text(ports.MemoryApproval) == ports.MemoryReview:
		return source, "the user reviews every change"
	case err != nil || rules.ReadOutside(items):
		return source, "this turn has had content from outside, or a message that is not the user's"
	}
	return source, ""
}
