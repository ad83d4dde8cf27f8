package e2e

import (
	"fmt"
	"maps"
	"strings"

	"icode/domain/memory"
	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Remember is a call that saves a new entry, unless more arguments say otherwise.
func Remember(title string, more ...fake.Args) fake.Step {
	args := fake.Args{"title": title, "body": "About " + title + "."}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	return fake.Call("memory_write", args)
}

// Memories lists the entries of every status.
func Memories(w *harness.World, flags ...string) []ports.MemoryEntry {
	var listing ports.MemoryListing
	w.Run(append([]string{"memory", "list", "--all", "--json"}, flags...)...).OK().Decode(&listing)
	return listing.Entries
}

// Standings maps the title of each entry to its status.
func Standings(w *harness.World) string {
	statuses := map[string]ports.MemoryStatus{}
	for _, e := range Memories(w) {
		statuses[e.Title] = e.Status
	}
	return strings.TrimPrefix(fmt.Sprint(statuses), "map")
}

// AddMemory saves an entry as the user.
func AddMemory(w *harness.World, text string, flags ...string) ports.MemoryEntry {
	var result ports.MemoryResult
	w.Run(append([]string{"memory", "add", text, "--json"}, flags...)...).OK().Decode(&result)
	return result.Entry
}

// FillMemory gives the four scopes of a persona, or the two of none, as many entries as they take.
func FillMemory(w *harness.World, persona string) {
	card := ports.Persona{ID: persona, Shared: []ports.MemoryScope{ports.ScopeGlobal, ports.ScopeWorkspace}}
	for _, place := range memory.Places(memory.WorkspaceID(w.Dir), card) {
		for i := range memory.MaxActive {
			fields := fmt.Sprintf("title: What the %s scope knows of matter %d\npinned: %t", place.Scope(), i, i < 5)
			w.WriteConfig(fmt.Sprintf("memory/%s/entries/m_20270101_%010d.md", place.Folder(), i),
				MarkdownAgent(fields, strings.Repeat("A line that is worth keeping.\n", 1+i%49)))
		}
	}
}
