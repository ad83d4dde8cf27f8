package headless

import (
	"cmp"
	"slices"

	"icode/domain/clip"
	"icode/ports"
)

type agentsJSON struct {
	Agents  []agentJSON `json:"agents"`
	Default string      `json:"default"`
}

type agentJSON struct {
	ID               string            `json:"id"`
	Name             string            `json:"name"`
	DisplayName      string            `json:"displayName"`
	Description      string            `json:"description"`
	Default          bool              `json:"default"`
	Model            string            `json:"model"`
	Source           ports.AgentSource `json:"source"`
	Kind             string            `json:"kind"`
	SubAgentOnly     bool              `json:"subAgentOnly"`
	LaunchableAsMain bool              `json:"launchableAsMain"`
}

// PrintAgents lists agent profiles.
func PrintAgents(p Printer, agents []ports.AgentListing) {
	agents = slices.DeleteFunc(slices.Clone(agents), func(a ports.AgentListing) bool { return a.Private && !a.Default })
	if p.JSON {
		writeJSON(p.Out, newAgentsJSON(agents))
		return
	}
	rows := [][]string{{"Default", "Name", "Display Name", "ID", "Model", "Source", "Description"}}
	for _, a := range agents {
		rows = append(rows, []string{chosenMark(a.Default), a.Name, a.Label(), a.ID, agentModel(a), string(a.Source), clip.Line(a.Description, 120)})
	}
	p.table(rows)
}

func newAgentsJSON(agents []ports.AgentListing) agentsJSON {
	out := agentsJSON{Agents: []agentJSON{}}
	for _, a := range agents {
		kind := "kernel"
		if a.External {
			kind = "acp"
		}
		if a.Default {
			out.Default = a.Name
		}
		out.Agents = append(out.Agents, agentJSON{
			ID: a.ID, Name: a.Name, DisplayName: a.Label(), Description: a.Description,
			Default: a.Default, Model: agentModel(a), Source: a.Source, Kind: kind,
			SubAgentOnly: a.SubAgentOnly, LaunchableAsMain: !a.SubAgentOnly && !a.External,
		})
	}
	return out
}

func agentModel(agent ports.AgentListing) string {
	switch {
	case agent.Model == "":
		return cmp.Or(agent.Pin.Alias, "active")
	case agent.ModelName == "":
		return "missing:" + agent.Model
	}
	return agent.ModelName
}

// chosenMark is the first cell of a row: a star below the middle of the heading.
func chosenMark(chosen bool) string {
	if chosen {
		return "   *"
	}
	return ""
}
