package skills

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/plugins"
	"icode/app/tools"
	"icode/domain/commands"
	"icode/domain/skills"
	"icode/ports"
)

// maxListed is how many names the model gets in one list.
const maxListed = 200

type loadArgs struct {
	Skill string `json:"skill_name" jsonschema:"As listed"`
}

func (e *Extension) loadTool() ports.Tool {
	spec := ports.ToolSpec{
		Name: "load_skill", Kind: ports.KindSkill, Concurrent: true,
		Description: "Get the instructions of a skill in <available_skills>, and the names of its resources and scripts.",
	}
	return tools.Define(spec, loadArgs{}, func(_ context.Context, args loadArgs) (ports.Plan, error) {
		skill, err := e.find(args.Skill)
		if err != nil {
			return ports.Plan{}, err
		}
		if _, invoked := e.invoked.Load(skill.Path); skill.UserOnly && !invoked {
			return ports.Plan{}, fmt.Errorf("only the user can start this skill, by typing /%s", skill.Name)
		}
		return ports.Plan{
			Title:   ports.Title{Verb: "skill", Subject: skill.Name},
			Effects: reading(skill, filepath.Base(skill.Path)),
			Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
				text, err := e.deps.Library.present(ctx, skill, e.deps.Session)
				return ports.Output{Text: text, Lasting: true}, err
			},
		}, nil
	})
}

// present puts the lists first, so that capping a long body cannot lose them.
func (l *Library) present(ctx context.Context, skill skills.Skill, session commands.Session) (string, error) {
	instructions, err := l.instructions(ctx, skill)
	if err != nil {
		return "", err
	}
	if plugin := skill.Plugin; plugin != nil {
		instructions = plugins.Fill(strings.TrimSpace(instructions+"\n\n"+plugin.SkillNote), *plugin)
	}
	instructions = session.Variables(skill.Path).Replace(instructions)
	var out strings.Builder
	line := func(label, value string) {
		if value != "" {
			out.WriteString(label + ": " + value + "\n")
		}
	}
	line("Skill", skill.Name)
	resources := l.resources(skill)
	if skill.Inline == nil {
		line("Folder", filepath.Dir(skill.Path))
	} else {
		for i, resource := range skill.Inline.Resources {
			if resource.Description != "" {
				resources[i] += " (" + resource.Description + ")"
			}
		}
	}
	line("Needs", skill.Compatibility)
	line("Resources, for read_skill_resource", listed(resources))
	line("Scripts, for run_skill_script", listed(l.scripts(skill)))
	if strings.Contains(instructions, "$ARGUMENTS") {
		line("$ARGUMENTS", "what the user asked for with this skill")
	}
	if commands.Parse(instructions).Runs() {
		line("!`command`", "stands for that command's output; run it yourself")
	}
	return out.String() + "\n" + instructions, nil
}

func (e *Extension) find(name string) (skills.Skill, error) {
	catalog := e.current()
	if skill, found := catalog.Find(strings.TrimPrefix(strings.TrimSpace(name), "/")); found {
		return skill, nil
	}
	return skills.Skill{}, notAmong("skill", name, catalog.Names())
}

func reading(skill skills.Skill, name string) []ports.Effect {
	if skill.Inline != nil {
		return []ports.Effect{{Kind: ports.EffectSession}}
	}
	return []ports.Effect{{Kind: ports.EffectRead, Target: fileOf(skill, name)}}
}

func notAmong(what, name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("there is no %s %.200q, nor any other", what, name)
	}
	return fmt.Errorf("there is no %s %.200q; there are: %s", what, name, listed(names))
}

func listed(names []string) string {
	if more := len(names) - maxListed; more > 0 {
		names = append(slices.Clone(names[:maxListed]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
