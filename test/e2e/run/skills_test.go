package run

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestSkillBodiesAreSentOnlyOnceLoaded(t *testing.T) {
	for _, format := range fakemodel.Formats() {
		t.Run(string(format), func(t *testing.T) {
			w := harness.New(t)
			dir := e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "notes", "Use when: releasing")
			for _, name := range []string{"guide.md", "ref/style.TXT", "ref/api/deep.md", "logo.png", "scripts/a.py", "scripts/b.rb"} {
				w.Write(filepath.Join(dir, name), "x")
			}
			model := w.Model(format, fakemodel.Call("load_skill", fakemodel.Args{"skill_name": "Notes"}), fakemodel.Say("Done."))
			harness.Contains(t, w.Run("run", "/notes for v2", "-a", "Code").OK().Stderr, "read line by line")

			first := strings.Join(model.Requests()[0].Texts(fakemodel.User), "\n")
			harness.Contains(t, first, "<available_skills>\n- notes: Use when: releasing\n", "invokes the skill notes", "/notes for v2")
			harness.Lacks(t, string(model.Requests()[0].Body), "BODY", "guide.md")
			loaded := model.Requests()[1].Texts(fakemodel.Tool)[0]
			harness.Contains(t, loaded, "BODY of notes", ": guide.md, ref/style.TXT\n", ": scripts/a.py\n")
		})
	}
}

func TestASkillLoadsByTheParameterNamesOfOtherAgents(t *testing.T) {
	for _, parameter := range []string{"skill", "name"} {
		t.Run(parameter, func(t *testing.T) {
			w := harness.New(t)
			e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "notes", "Drafts release notes")
			results := e2e.SkillResults(w, "Code", fakemodel.Call("load_skill", fakemodel.Args{parameter: "notes"}))
			harness.Contains(t, results[0], "BODY of notes")
		})
	}
}

func TestSkillsAreRescannedAndTheRequestOnlyGrows(t *testing.T) {
	w := harness.New(t)
	root := filepath.Join(w.Home, ".agents", "skills")
	e2e.WriteSkill(w, root, "first", "One")
	model := w.Model(fakemodel.Chat)
	model.Otherwise(fakemodel.Say("Done."))
	id := w.Run("run", "a", "-a", "Code", "--json").Answer().SessionID
	w.Run("run", "b", "-a", "Code", "--session", id).OK()
	e2e.WriteSkill(w, root, "second", "Two")
	w.Run("run", "c", "-a", "Code", "--session", id).OK()

	requests := model.Requests()
	before, after := requests[1].Texts(fakemodel.User), requests[2].Texts(fakemodel.User)
	harness.Equal(t, "lists", strings.Count(strings.Join(before, ""), "- first: One"), 1)
	harness.List(t, "earlier messages", after[:len(before)], before...)
	harness.List(t, "tools", requests[2].Tools, requests[0].Tools...)
	harness.Equal(t, "system prompt", requests[2].System, requests[0].System)
	harness.Contains(t, strings.Join(after[len(before):], ""), "- second: Two")
}

func TestSkillsOfOneNameLoadByPriority(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/mine.yaml", "name: Mine\nskills:\n  paths: [one, ~/two]\n  inline: [{name: same, description: inline}, {name: same, description: late}]\n")
	w.WriteConfig("agents/none.yaml", "name: None\nskills: {auto_load_user_agents_skills: false, auto_load_cwd_agents_skills: false}\n")
	roots := []string{"one", filepath.Join(w.Home, "two"), filepath.Join(w.Config, "skills"), filepath.Join(w.Home, ".agents", "skills"), ".agents/skills"}
	sources := []string{"custom", "custom", "user", "shared", "project", "inline"}
	for i, root := range roots {
		e2e.WriteSkill(w, root, "same", strings.Repeat("i", i+1))
	}
	w.Run("trust").OK()
	for i, source := range sources {
		var list struct {
			Skills  []ports.SkillListing
			Skipped []ports.SkippedFile
		}
		w.Run("skills", "--json", "-a", "Mine").OK().Decode(&list)
		harness.Equal(t, "source", list.Skills[0].Source, source)
		harness.Equal(t, "skipped", len(list.Skipped), len(sources)-i)
		if source == "inline" {
			harness.Equal(t, "winner", list.Skills[0].Description, "inline")
			break
		}
		harness.Equal(t, "winner", len(list.Skills[0].Description), i+1)
		if source == "shared" {
			harness.Contains(t, w.Run("skills", "-a", "None").OK().Stdout, "No skills")
		}
		harness.Must(t, os.Remove(list.Skills[0].Path))
	}
}

func TestABrokenSkillWarnsOnceAndTheRestLoad(t *testing.T) {
	w := harness.New(t)
	e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "good", `"Clears \e[2J"`)
	e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "bad_name", "d")
	model := w.Model(fakemodel.Chat, fakemodel.Say("Done."))
	harness.Equal(t, "warnings", strings.Count(w.Run("run", "go", "-a", "Code").OK().Stderr, "A skill is skipped"), 1)
	harness.Equal(t, "offered", slices.Contains(model.Requests()[0].Tools, "load_skill"), true)
	list := w.Run("skills").OK().Stdout
	harness.Contains(t, list, "good  user", `SKILL.md: line 2: name "bad_name" is not allowed`)
	harness.Lacks(t, list, "\x1b")
}

func TestSkillResourcesAndScriptsCannotLeaveTheSkill(t *testing.T) {
	w := harness.New(t)
	dir := e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "notes", "d")
	outside := w.Write(filepath.Join(dir, "..", "outside.md"), "SECRET")
	script := w.Write(filepath.Join(dir, "..", "outside.sh"), "echo SECRET")
	w.Write(filepath.Join(dir, "ref", "guide.md"), "\ufeffthe guide")
	w.Write(filepath.Join(dir, "latin.txt"), "caf\xe9")
	w.Write(filepath.Join(dir, "long.txt"), strings.Repeat("line\n", 20000))
	for name, target := range map[string]string{"link.md": outside, "link.sh": script, "up": filepath.Dir(dir)} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	results := e2e.SkillResults(w, "Code",
		e2e.ReadResource("notes", "REF/Guide.md"), e2e.ReadResource("notes", "latin.txt"), e2e.ReadResource("notes", "long.txt"),
		e2e.ReadResource("notes", "../outside.md"), e2e.ReadResource("notes", outside), e2e.ReadResource("notes", "link.md"),
		e2e.ReadResource("notes", "up/outside.md"), e2e.ReadResource("..", "outside.md"),
		e2e.RunScript("../outside.sh"), e2e.RunScript(script), e2e.RunScript("link.sh"), e2e.RunScript("up/outside.sh"))
	harness.Equal(t, "resource", results[0], "the guide")
	harness.Contains(t, results[1], "not UTF-8")
	harness.Contains(t, results[2], "needs max_tokens")
	for _, result := range results[3:] {
		harness.Contains(t, result, "there is no")
		harness.Lacks(t, result, "SECRET")
	}
}

func TestInlineSkillsHaveInstructionsAndResources(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/mine.yaml", `name: Mine
skills:
  inline:
    - {name: Bad, description: d}
    - name: notes
      description: d
      instructions: Be brief.
      resources: [{name: tone, description: How to sound, content: Plain.}, {name: blank, content: ""}]
`)
	results := e2e.SkillResults(w, "Mine",
		fakemodel.Call("load_skill", fakemodel.Args{"skill_name": "notes"}), e2e.ReadResource("notes", "Tone"), e2e.RunScript("a.sh"))
	harness.Contains(t, results[0], "Be brief.", ": tone (How to sound)\n")
	harness.Equal(t, "resource", results[1], "Plain.")
	harness.Contains(t, results[2], "there is no script")
}

func TestSkillScriptsRunInTheSandbox(t *testing.T) {
	w := harness.New(t)
	w.Write(filepath.Join(e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "notes", "d"), "write.sh"), "echo started; echo x > written")
	model := w.Model(fakemodel.Chat, e2e.RunScript("write.sh"), fakemodel.Say("Done."))
	result := w.Run("run", "go", "-a", "Code", "--sandbox", "read-only", "--json")
	if strings.Contains(result.Stderr, string(ports.CodeSandbox)+`"`) {
		t.Skip("this system has no sandbox")
	}
	result.OK()
	harness.Contains(t, model.Requests()[1].Texts(fakemodel.Tool)[0], "started", "sandbox")
	harness.Equal(t, "written", w.Exists("written"), false)
}

func TestSkillScriptsGetTheirArgumentsAndAreCutOff(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for a POSIX shell")
	}
	w := harness.New(t)
	dir := e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "notes", "d")
	w.Write(filepath.Join(dir, "scripts", "show.sh"), `printf '<%s>' "$@"; touch ran; exit 3`)
	w.Write(filepath.Join(dir, "hang.sh"), "sleep 600")
	w.Write(filepath.Join(dir, "flood.sh"), "echo FIRST; yes 0123456789012345678901234567890 | head -c 35000000; echo LAST >&2")
	w.Write(filepath.Join(dir, "other.py"), "")
	w.WriteConfig("agents/mine.yaml", "name: Mine\nskills: {script_timeout: 1, script_extensions: [SH]}\n")

	results := e2e.SkillResults(w, "Code", fakemodel.Call("run_skill_script", fakemodel.Args{
		"skill_name": "notes", "script_name": "Scripts/Show.sh", "arguments": []string{"a b", "$(touch leaked)"}, "args": fakemodel.Args{"n": 2},
	}), e2e.RunScript("flood.sh"))
	harness.Contains(t, results[0], "<a b><$(touch leaked)><--n><2>", "[exit_code: 3]")
	harness.Equal(t, "ran in the working directory", w.Exists("ran") && !w.Exists("leaked"), true)
	harness.Contains(t, results[1], "FIRST", "from the middle were not saved", "LAST")

	results = e2e.SkillResults(w, "Mine", e2e.RunScript("hang.sh"), e2e.RunScript("other.py"))
	harness.Contains(t, results[0], "timed out after 1 s")
	harness.Contains(t, results[1], "there is no script", "[.sh]")
}
