package acp

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// The ids of the config options.
const (
	optionMode   = "mode"
	optionModel  = "model"
	optionAgent  = "agent"
	optionEffort = "effort"
)

type choice struct{ id, name, description string }

// choices is what a session runs with, and what it could be switched to.
type choices struct {
	info                           ports.SessionInfo
	modeList, modelList, agentList []choice
}

func (s *session) choices(info ports.SessionInfo) choices {
	c := choices{info: info, modeList: []choice{
		{string(ports.ModeManual), "Manual", "Ask before changes and commands"},
		{string(ports.ModeAuto), "Auto", "Let a judge model decide, and ask where it has doubts"},
		{string(ports.ModePlan), "Plan", "Change nothing until a plan is accepted"},
		{string(ports.ModeBypass), "Bypass", "Run everything without asking"},
	}}
	config := s.server.Config(info.Dir)
	for _, model := range config.Models() {
		if !info.ModelBound {
			c.modelList = append(c.modelList, choice{model.ID, model.Name, model.ModelID})
		}
	}
	for _, agent := range config.Agents() {
		if agent.Candidate() {
			c.agentList = append(c.agentList, choice{agent.Name, agent.Label(), agent.Description})
		}
	}
	c.modelList = including(c.modelList, choice{id: info.Model, name: info.ModelLabel})
	c.agentList = including(c.agentList, choice{id: info.Agent, name: info.AgentLabel})
	return c
}

// including adds what is in use, if it has no file, or has none any more.
func including(list []choice, current choice) []choice {
	if slices.ContainsFunc(list, func(c choice) bool { return c.id == current.id }) {
		return list
	}
	return append(list, current)
}

func (c choices) modes() sdk.SessionModeState {
	return sdk.SessionModeState{
		CurrentModeId: sdk.SessionModeId(c.info.Mode),
		AvailableModes: each(c.modeList, func(mode choice) sdk.SessionMode {
			return sdk.SessionMode{Id: sdk.SessionModeId(mode.id), Name: mode.name, Description: optional(mode.description)}
		}),
	}
}

// models is the list that came before config options, which iCode's clients read.
func (c choices) models() object {
	return object{"currentModelId": c.info.Model, "availableModels": each(c.modelList, func(model choice) object {
		return object{"modelId": model.id, "name": model.name, "description": model.description}
	})}
}

func (c choices) options() []sdk.SessionConfigOption {
	return []sdk.SessionConfigOption{
		selector(optionMode, "Approval", sdk.SessionConfigOptionCategoryMode, string(c.info.Mode), c.modeList),
		selector(optionModel, "Model", sdk.SessionConfigOptionCategoryModel, c.info.Model, c.modelList),
		selector(optionAgent, "Agent", "", c.info.Agent, c.agentList),
		c.effortOption(),
	}
}

func (c choices) effortOption() sdk.SessionConfigOption {
	current := cmp.Or(c.info.Effort, ports.DefaultEffort)
	list := each(c.info.Efforts, func(effort string) choice { return choice{id: effort, name: effort} })
	list = append(list, choice{ports.DefaultEffort, ports.DefaultEffort, "That of the agent or the model"})
	list = including(list, choice{id: current, name: current})
	return selector(optionEffort, "Effort", sdk.SessionConfigOptionCategoryThoughtLevel, current, list)
}

func selector(id, name string, category sdk.SessionConfigOptionCategory, current string, list []choice) sdk.SessionConfigOption {
	values := sdk.SessionConfigSelectOptionsUngrouped(each(list, func(c choice) sdk.SessionConfigSelectOption {
		return sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(c.id), Name: c.name, Description: optional(c.description)}
	}))
	option := sdk.NewSessionConfigOptionSelect(sdk.SessionConfigValueId(current), sdk.SessionConfigSelectOptions{Ungrouped: &values})
	option.Select.Id, option.Select.Name, option.Select.Category = sdk.SessionConfigId(id), name, optional(category)
	return option
}

// each converts a list, and gives an empty one as [] and not as null.
func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// choose switches this session only: no setting is written.
func (s *session) choose(ctx context.Context, option, value string) error {
	switch {
	case value == "":
		return invalid("The %.80s to switch to is missing.", option)
	case option == optionMode:
		return s.do(ctx, ports.SetMode{Mode: ports.ApprovalMode(value)})
	case option == optionAgent:
		return s.loadAgent(ctx, "switch", ports.Reconfigure{Agent: value})
	case option == optionEffort:
		return s.do(ctx, ports.Reconfigure{Effort: value})
	case option != optionModel:
		return invalid("There is no config option %.80q. Choose mode, model, agent or effort.", option)
	}
	return s.do(ctx, ports.Reconfigure{Model: value})
}

type choiceParams struct {
	Mode   string `json:"modeId"`
	Model  string `json:"modelId"`
	Option string `json:"configId"`
	Value  string `json:"value"`
}

func setMode(ctx context.Context, s *session, params choiceParams) (none, error) {
	return none{}, s.choose(ctx, optionMode, params.Mode)
}

func setModel(ctx context.Context, s *session, params choiceParams) (none, error) {
	return none{}, s.choose(ctx, optionModel, params.Model)
}

func setOption(ctx context.Context, s *session, params choiceParams) (sdk.SetSessionConfigOptionResponse, error) {
	if err := s.choose(ctx, params.Option, params.Value); err != nil {
		return sdk.SetSessionConfigOptionResponse{}, err
	}
	return sdk.SetSessionConfigOptionResponse{ConfigOptions: s.choices(s.core.State().Info).options()}, nil
}
