package skills

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"icode/app/tools"
	"icode/app/tools/shell"
	"icode/domain/skills"
	"icode/ports"
)

type scriptArgs struct {
	Skill     string    `json:"skill_name" jsonschema:"As listed"`
	Script    string    `json:"script_name" jsonschema:"With its folder, such as scripts/check.py"`
	Arguments []string  `json:"arguments,omitempty" jsonschema:"Passed as they are, through no shell"`
	Named     namedArgs `json:"args,omitempty" jsonschema:"Passed after arguments, as --key value"`
	Cwd       string    `json:"cwd,omitempty" jsonschema:"Absolute; by default the working directory"`
	MaxTokens int       `json:"max_tokens,omitempty" jsonschema:"Most output to return"`
}

// namedArgs has the schema of any object. It holds json.RawMessage values, so
// that a long number keeps its digits.
type namedArgs map[string]any

func (n *namedArgs) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	err := json.Unmarshal(data, &raw)
	*n = namedArgs{}
	for key, value := range raw {
		(*n)[key] = value
	}
	return err
}

func (n namedArgs) flags() ([]string, error) {
	raw := map[string]json.RawMessage{}
	for key, value := range n {
		raw[key], _ = value.(json.RawMessage)
	}
	return skills.Flags(raw)
}

func (e *Extension) scriptTool() ports.Tool {
	spec := ports.ToolSpec{
		Name: "run_skill_script", Kind: ports.KindSkill,
		Description: "Run a script of a skill, by the name that load_skill lists, and get its output.",
	}
	return tools.Define(spec, scriptArgs{MaxTokens: defaultTokens}, e.planScript)
}

func (e *Extension) planScript(_ context.Context, args scriptArgs) (ports.Plan, error) {
	skill, err := e.find(args.Skill)
	if err != nil {
		return ports.Plan{}, err
	}
	if args.MaxTokens < 0 || (args.Cwd != "" && !filepath.IsAbs(args.Cwd)) {
		return ports.Plan{}, errors.New("cwd must be an absolute path and max_tokens cannot be negative; leave them out for the defaults")
	}
	options, names := e.deps.Library.Profile.Skills, e.deps.Library.scripts(skill)
	i := skills.Match(names, args.Script)
	if i < 0 {
		return ports.Plan{}, fmt.Errorf("%w. This tool runs only scripts that end in one of %v; "+
			"any other program in the skill's folder is for the shell",
			notAmong("script", args.Script, names), skills.ScriptExtensions(options))
	}
	interpreter, err := e.interpreter(names[i])
	if err != nil {
		return ports.Plan{}, err
	}
	flags, err := args.Named.flags()
	if err != nil {
		return ports.Plan{}, err
	}
	plan := e.deps.Plan(shell.Program{
		Argv:    slices.Concat(interpreter, []string{fileOf(skill, names[i])}, args.Arguments, flags),
		Dir:     args.Cwd,
		Timeout: skills.ScriptTimeout(options),
		Tokens:  cmp.Or(args.MaxTokens, defaultTokens),
	})
	plan.Title = ports.Title{Verb: "script", Subject: skill.Name + "/" + names[i]}
	return plan, nil
}

func (e *Extension) interpreter(script string) ([]string, error) {
	var missing []string
	for _, command := range skills.Interpreters(script, runtime.GOOS == "windows") {
		if program := e.deps.Shell.Interpreter(command[0]); e.deps.Installed(program) {
			return append([]string{program}, command[1:]...), nil
		}
		missing = append(missing, command[0])
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%s needs %s, which is not installed; tell the user", script, strings.Join(missing, " or "))
	}
	return nil, nil
}
