package session

import (
	"cmp"
	"slices"

	"icode/app/memory"
	"icode/app/tools/catalog"
	rules "icode/domain/memory"
	"icode/domain/profile"
	"icode/domain/project"
	"icode/ports"
)

const (
	memoryTopic = "memory"
	// maxSkippedShown keeps a folder of broken files from filling the screen.
	maxSkippedShown = 3
)

// brief reads what a main agent is to be told of the memory, if it has a persona or a memory tool.
func (v *Service) brief(b *binder, dir string) (briefing memory.Briefing) {
	w, settings := v.Workspaces, b.config.Settings()
	store := w.Memory(settings, dir)
	if b.record.Parent != "" || !settings.Bool(ports.MemoryEnabled) || !store.Exists() {
		return briefing
	}
	tools := catalog.Tools()
	gets := func(name string, kind ports.ToolKind) bool {
		return profile.GetsTool(tools, b.binding.Agent, profile.Role{}, ports.ToolSpec{Name: name, Kind: kind})
	}
	if b.binding.Persona.ID == "" && !gets("memory_read", ports.KindMemoryRead) &&
		!gets("memory_search", ports.KindMemoryRead) && !gets("memory_write", ports.KindMemoryWrite) {
		return briefing
	}
	budget, _ := settings.Int(ports.MemoryBudget)
	return store.For(project.Find(w.Files, dir, w.Machine.UserHome).ID, b.binding.Persona).Brief(budget)
}

// bindMemory ends a new system prompt with the block. A prompt that stays is corrected by a
// notice instead, which leaves the provider's cache valid.
func (b *binder) bindMemory(briefing memory.Briefing) {
	bound, digest := &b.binding.Remembered, rules.ShortRevision(rules.Revision(briefing.Block))
	bound.Corrected = bound.Corrected || digest != bound.Digest && !b.promptDue
	if bound.Corrected { // the last notice may be unsent or rolled back; one that stands is not repeated
		// One that has yet to be sent may be of another persona's memory.
		b.notices = slices.DeleteFunc(b.notices, func(n ports.Notice) bool { return n.Topic == memoryTopic })
		b.notices = append(b.notices, ports.Notice{
			Topic: memoryTopic,
			Text: "The memory has changed. This replaces what you were told of it:\n" +
				cmp.Or(briefing.Block, "(nothing)"),
		})
	}
	bound.Digest = digest
	if b.promptDue {
		bound.Stocked = briefing.Active > 0
		b.memoryBlock = briefing.Block
	}
	if b.workspace == nil { // the session is opening
		b.warnOfMemory(briefing)
	}
}

func (b *binder) warnOfMemory(briefing memory.Briefing) {
	for i, file := range briefing.Skipped {
		if i == maxSkippedShown {
			b.warn("memory_skipped",
				"%d more entries of the memory are skipped. `icode memory` lists them.", len(briefing.Skipped)-i)
			break
		}
		b.warn("memory_skipped", "%s is skipped: %s", file.Path, file.Reason)
	}
	if briefing.Proposed > 0 && (b.record.Surface == ports.SurfaceTUI || b.record.Surface == ports.SurfaceACP) {
		b.warn("memory_proposed",
			"Proposed changes to the memory wait for you (%d). /memory shows them.", briefing.Proposed)
	}
}
