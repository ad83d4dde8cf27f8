package e2e

import (
	"path/filepath"

	"icode/test/fakemodel"
	"icode/test/harness"
)

// WriteSkill installs a skill in a root, and returns its folder.
func WriteSkill(w *harness.World, root, name, description string) string {
	return filepath.Dir(w.Write(filepath.Join(root, name, "SKILL.md"),
		"---\nname: "+name+"\ndescription: "+description+"\n---\nBODY of "+name+"\n"))
}

// SkillResults makes the calls in one reply, and returns what the model read.
func SkillResults(w *harness.World, agent string, calls ...fakemodel.Step) []string {
	model := w.Model(fakemodel.Chat, fakemodel.Reply(calls...), fakemodel.Say("Done."))
	w.Run("run", "go", "-a", agent).OK()
	return model.Requests()[1].Texts(fakemodel.Tool)
}

func ReadResource(skill, name string) fakemodel.Step {
	return fakemodel.Call("read_skill_resource", fakemodel.Args{"skill_name": skill, "resource_name": name})
}

func RunScript(name string) fakemodel.Step {
	return fakemodel.Call("run_skill_script", fakemodel.Args{"skill_name": "notes", "script_name": name})
}
