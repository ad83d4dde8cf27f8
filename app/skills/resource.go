package skills

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"icode/app/textfile"
	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/skills"
	"icode/ports"
)

const defaultTokens = 8000

type resourceArgs struct {
	Skill     string `json:"skill_name" jsonschema:"As listed"`
	Resource  string `json:"resource_name" jsonschema:"Its path in the skill's folder"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"Most to return"`
}

func (e *Extension) resourceTool() ports.Tool {
	spec := ports.ToolSpec{
		Name: "read_skill_resource", Kind: ports.KindSkill, Concurrent: true,
		Description: "Read a resource of a skill, by the name that load_skill lists.",
	}
	return tools.Define(spec, resourceArgs{MaxTokens: defaultTokens}, e.planResource)
}

func (e *Extension) planResource(_ context.Context, args resourceArgs) (ports.Plan, error) {
	skill, err := e.find(args.Skill)
	if err != nil {
		return ports.Plan{}, err
	}
	if args.MaxTokens < 0 {
		return ports.Plan{}, errors.New("max_tokens cannot be negative; leave it out for the default")
	}
	names := e.deps.Library.resources(skill)
	i := skills.Match(names, args.Resource)
	if i < 0 {
		return ports.Plan{}, fmt.Errorf("%w. A file of another skill needs that skill's name",
			notAmong("resource", args.Resource, names))
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "read", Subject: skill.Name + "/" + names[i]},
		Effects: reading(skill, names[i]),
		Run: func(ctx context.Context, _ func(string)) (_ ports.Output, err error) {
			var text string
			if skill.Inline != nil {
				text = skill.Inline.Resources[i].Content
			} else if text, err = e.deps.Library.text(ctx, fileOf(skill, names[i])); err != nil {
				return ports.Output{}, err
			}
			return ports.Output{Text: fit(text, cmp.Or(args.MaxTokens, defaultTokens))}, nil
		},
	}, nil
}

func (l *Library) text(ctx context.Context, path string) (string, error) {
	info, err := l.Files.Lstat(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	var buffer bytes.Buffer
	if err := l.read(ctx, path, info, &buffer); err != nil {
		return "", err
	}
	text, ok := textfile.Text(buffer.Bytes())
	if !ok {
		return "", fmt.Errorf("%s is not UTF-8 text, so it cannot be read as a resource", path)
	}
	return text, nil
}

func fit(text string, tokens int) string {
	head := clip.Head(text, tokens*ports.BytesPerToken)
	if len(head) == len(text) {
		return cmp.Or(text, "[the resource is empty]")
	}
	return fmt.Sprintf("%s\n[cut at line %d; the whole resource needs max_tokens %d]",
		head, strings.Count(head, "\n")+1, len(text)/ports.BytesPerToken+1)
}
