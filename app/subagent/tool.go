package subagent

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"icode/app/tools"
	"icode/domain/clip"
	"icode/ports"
)

//go:embed agent_run.md
var description string

const (
	// ToolName is that of the tool which runs any profile.
	ToolName     = "agent_run"
	titleChars   = 80
	maxNameBytes = 64
	// minIDDigits is how much of an id selects a sub-agent to resume.
	minIDDigits = 8
)

// Call is the arguments of agent_run. Their descriptions go into every request.
type Call struct {
	Prompt           string   `json:"prompt" jsonschema:"The whole task"`
	Description      string   `json:"description" jsonschema:"3-5 words"`
	Profile          string   `json:"profile,omitempty" jsonschema:"Which agent"`
	ProfileFile      string   `json:"profile_file,omitempty" jsonschema:"A Markdown profile's path"`
	Name             string   `json:"name,omitempty" jsonschema:"To resume it by; a-z, 0-9, _"`
	Background       bool     `json:"background,omitempty" jsonschema:"Do not wait; its report follows"`
	ModelAlias       string   `json:"model_alias,omitempty" jsonschema:"Another model to run it on"`
	Effort           string   `json:"effort,omitempty" jsonschema:"How hard it thinks, such as low or high"`
	Route            string   `json:"route,omitempty" jsonschema:"A listed variant of a profile"`
	Tools            []string `json:"tools,omitempty" jsonschema:"Only these of its tools"`
	DisallowedTools  []string `json:"disallowed_tools,omitempty" jsonschema:"Not these of its tools"`
	Resume           string   `json:"resume,omitempty" jsonschema:"Name or id of one to continue"`
	AllowModelChange bool     `json:"allow_model_change,omitempty" jsonschema:"Let a resumed one take another model"`
}

func (d *Dispatcher) runTool() ports.Tool {
	spec := ports.ToolSpec{Name: ToolName, Kind: ports.KindSubAgent, Description: description, Concurrent: true}
	return tools.Define(spec, Call{}, func(ctx context.Context, call Call) (ports.Plan, error) {
		return d.prepare(ctx, call, ports.Shortcut{Tool: ToolName})
	}, append(d.unconfigured(), "disallowed_tools")...) // tools can say the same
}

// unconfigured lists the parameters for which the configuration offers no value. A model would only invent one.
func (d *Dispatcher) unconfigured() (parameters []string) {
	config := d.Caller.Config
	if len(config.Routes()) == 0 {
		parameters = append(parameters, "route")
	}
	hasMenu := func(agent *ports.AgentProfile) bool { return d.options(config, *agent) != "" }
	if len(config.Models()) < 2 && !slices.ContainsFunc(known(d.Caller.Profile.Delegation, config), hasMenu) {
		parameters = append(parameters, "model_alias", "effort", "allow_model_change")
	}
	return parameters
}

type shortcutCall struct {
	Prompt string `json:"prompt" jsonschema:"The whole task: the sub-agent sees nothing else"`
	Resume string `json:"resume,omitempty" jsonschema:"Id of an earlier run to continue"`
}

func (d *Dispatcher) shortcutTool(shortcut ports.Shortcut) ports.Tool {
	spec := ports.ToolSpec{
		Name: shortcut.Tool, Kind: ports.KindSubAgent, Description: shortcut.Description, Concurrent: true,
	}
	if spec.Description == "" {
		profile, _ := d.Caller.Config.Agent(shortcut.Profile) // if it is missing, a call will say so
		spec.Description = cmp.Or(profile.Description, "Hand a task to the agent "+shortcut.Profile+".")
	}
	return tools.Define(spec, shortcutCall{}, func(ctx context.Context, args shortcutCall) (ports.Plan, error) {
		call := Call{Prompt: args.Prompt, Resume: args.Resume}
		if call.Resume == "" {
			call.Profile = shortcut.Profile
		}
		return d.prepare(ctx, call, shortcut)
	})
}

func (d *Dispatcher) prepare(ctx context.Context, call Call, through ports.Shortcut) (plan ports.Plan, err error) {
	if err := call.check(); err != nil {
		return plan, err
	}
	// What a sub-agent of our own does is judged call by call.
	effect := ports.Effect{Kind: ports.EffectSession}
	if call.ProfileFile != "" {
		if call.ProfileFile, err = d.profileFile(call.ProfileFile); err != nil {
			return plan, err
		}
		effect = ports.Effect{Kind: ports.EffectRead, Target: call.ProfileFile}
	}
	child, err := d.choose(ctx, call)
	if err != nil {
		return ports.Plan{}, err
	}
	profile := child.Binding.Agent
	if err := d.checkLineage(profile.Name); err != nil {
		return ports.Plan{}, err
	}
	r := &run{Dispatcher: d, call: call, child: child, through: through}
	r.view = ports.AgentView{ID: child.ID, Agent: profile.Name, Model: child.Model.Name, State: ports.AgentRunning}
	if profile.ACP != nil { // another program may do anything
		effect = ports.Effect{Kind: ports.EffectExec}
	}
	return ports.Plan{
		Title:    ports.Title{Verb: profile.Name, Subject: child.Title},
		Effects:  []ports.Effect{effect},
		Preview:  ports.View{Agent: new(r.view)},
		Identify: func(callID string) { r.who.CallID = callID },
		Run:      r.start,
	}, nil
}

func (c Call) check() error {
	odd := func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	switch {
	case strings.TrimSpace(c.Prompt) == "":
		return errors.New("prompt is empty. Give the whole task: the sub-agent sees nothing of this conversation")
	case c.Resume != "" && c.Name+c.Profile+c.ProfileFile+c.Route != "":
		return errors.New("resume continues a sub-agent as it was, so leave out name, profile, profile_file and route")
	case c.Profile != "" && c.ProfileFile != "":
		return errors.New("give profile or profile_file, not both. Leave out profile_file unless it is an agent's definition")
	case c.Route != "" && c.ProfileFile != "":
		return errors.New("give route or profile_file, not both")
	case c.Name == "root" || len(c.Name) > maxNameBytes || strings.ContainsFunc(c.Name, odd):
		return fmt.Errorf("name must be at most %d of a-z, 0-9 and _, and not root", maxNameBytes)
	}
	return nil
}

// choose works out the sub-agent that a call asks for, from the files as they are now.
func (d *Dispatcher) choose(ctx context.Context, call Call) (child Child, err error) {
	title := clip.Line(cmp.Or(strings.TrimSpace(call.Description), call.Prompt), titleChars)
	child = Child{ID: uuid.NewString(), Name: call.Name, Title: title}
	earlier, err := d.Store.List(ctx, ports.SessionQuery{Parent: d.Caller.SessionID})
	if err != nil {
		return child, err
	}
	var saved *Saved
	sameName := func(r ports.SessionRecord) bool { return r.Name == call.Name }
	if call.Resume != "" {
		if saved, err = d.recall(ctx, earlier, strings.TrimSpace(call.Resume)); err != nil {
			return child, err
		}
		child.ID, child.Name, child.Resumed = saved.Record.ID, saved.Record.Name, true
		if saved.Binding.Agent.Isolated {
			child.Dir = saved.Record.Dir
		}
	} else if call.Name != "" && slices.ContainsFunc(earlier, sameName) {
		return child, nameTaken(call.Name)
	}
	bound, err := bind(d.Caller, d.ReadConfig(call.ProfileFile), call, saved)
	for _, warning := range slices.Concat(bound.Binding.Agent.Warnings, bound.Model.Warnings, bound.Warnings) {
		d.warn(warning)
	}
	child.Binding, child.Model = bound.Binding, bound.Model
	return child, err
}

// recall reads one of the caller's own earlier sub-agents.
func (d *Dispatcher) recall(ctx context.Context, earlier []ports.SessionRecord, selector string) (*Saved, error) {
	digits := strings.ToLower(strings.ReplaceAll(selector, "-", ""))
	i := slices.IndexFunc(earlier, func(r ports.SessionRecord) bool {
		return r.Name != "" && r.Name == selector ||
			len(digits) >= minIDDigits && strings.HasPrefix(strings.ReplaceAll(r.ID, "-", ""), digits)
	})
	if i < 0 {
		return nil, unknownChild(selector, earlier)
	}
	if _, running := d.Family.find(earlier[i].ID); running {
		return nil, stillRunning(earlier[i].ID)
	}
	log, binding, err := d.Store.Claim(ctx, earlier[i].ID)
	if err != nil {
		return nil, err
	}
	if binding.Agent.Name == "" {
		err = fmt.Errorf("the saved profile of the sub-agent %s is damaged. Start a new one", selector)
	}
	return &Saved{Record: earlier[i], Binding: binding}, errors.Join(err, log.Close())
}

func unknownChild(selector string, earlier []ports.SessionRecord) error {
	const shown = 20
	lines := []string{
		fmt.Sprintf("you have no sub-agent %.80q to resume. Leave resume out to start a new one", selector),
	}
	for _, record := range earlier[:min(shown, len(earlier))] {
		lines = append(lines,
			fmt.Sprintf("- %s (%s): %s", cmp.Or(record.Name, ports.ShortID(record.ID)), record.Agent, record.Title))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// checkLineage ends a chain of delegation that is too long, or has come full circle.
func (d *Dispatcher) checkLineage(name string) error {
	if slices.Contains(d.Caller.Chain, name) {
		return fmt.Errorf("dispatch.cycle: %s → %s goes in a circle. Do the task yourself",
			strings.Join(d.Caller.Chain, " → "), name)
	}
	if depth, _ := d.Caller.Config.Settings().Int(ports.SubAgentMaxDepth); d.Caller.Depth >= depth {
		return fmt.Errorf("dispatch.limit_exceeded: %s allows %d levels of sub-agents. Do the task yourself",
			ports.SubAgentMaxDepth, depth)
	}
	return nil
}

func (d *Dispatcher) warn(warning ports.Warning) {
	if d.Family.isNews(warning) {
		d.Host.Emit(warning)
	}
}
