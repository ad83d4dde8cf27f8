//go:build unix

package acp

import (
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestACPReadsAndWritesAMarkdownAgentAsMarkdown(t *testing.T) {
	w := harness.New(t)
	file := w.WriteConfig("agents/critic.md", e2e.MarkdownAgent("description: Old # mine\ntools: Read", "Find faults."))
	e := w.ACP(nil)
	profile := e.Call("_profiles/agents/read", e2e.Object{"name": "critic"}).Get("profile").Object()
	profile["description"], profile["instructions"] = "New", "Be kind."
	harness.Equal(t, "path", e.Call("_profiles/agents/write", e2e.Object{"profile": profile}).Text("path"), file)

	e.Refused(e2e.RPCBadParams, "_profiles/agents/write", e2e.Object{"profile": e2e.Object{"name": "critic", "instructions": "In the keys of YAML."}})
	profile["memory"] = e2e.Object{"files": []string{"NOTES.md"}}
	e.Refused(e2e.RPCBadParams, "_profiles/agents/write", e2e.Object{"profile": profile})
	harness.Equal(t, "file", w.Read(file), e2e.MarkdownAgent("description: New # mine\ntools: Read", "Be kind."))

	harness.Equal(t, "deleted", e.Call("_profiles/agents/delete", e2e.Object{"name": "critic"}).Text("deleted"), "true")
	system := w.WriteConfig("SYSTEM.md", "Talk like a pirate.")
	harness.Equal(t, "built in again", e.Call("_profiles/agents/reset", e2e.Object{"name": "Code"}).Text("profile.builtin"), "true")
	harness.Equal(t, "a file stays", w.Exists(file) || w.Exists(system), false)
}
