package headless

import (
	"icode/domain/clip"
	"icode/ports"
)

// PrintSkills lists the skills that are loaded, then those that are not.
func PrintSkills(p Printer, loaded []ports.SkillListing, skipped []ports.SkippedFile) {
	if p.JSON {
		writeJSON(p.Out, struct {
			Skills  []ports.SkillListing `json:"skills"`
			Skipped []ports.SkippedFile  `json:"skipped"`
		}{append([]ports.SkillListing{}, loaded...), append([]ports.SkippedFile{}, skipped...)})
		return
	}
	rows := [][]string{{"Name", "Source", "Path", "Description"}}
	for _, skill := range loaded {
		rows = append(rows, []string{skill.Name, skill.Source, skill.Path, clip.Line(skill.Description, 60)})
	}
	if len(loaded) > 0 {
		p.table(rows)
	} else {
		writeLine(p.Out, "No skills are loaded. A skill is a folder with a SKILL.md, such as ~/.agents/skills/NAME/SKILL.md.")
	}
	p.skipped(skipped)
}
