package agentedit

import (
	"slices"
	"testing"

	"icode/adapters/tui/workbench"
	"icode/ports"
)

type listedProfiles struct {
	ports.AgentProfiles
	agents []ports.AgentListing
}

func (p listedProfiles) List() []ports.AgentListing { return p.agents }

func TestTheListShowsAnAgentsDisplayName(t *testing.T) {
	s := screen{deps: Deps{
		Profiles: listedProfiles{agents: []ports.AgentListing{
			{AgentProfile: ports.AgentProfile{Name: "QA", DisplayName: "Q&A Agent"}},
			{AgentProfile: ports.AgentProfile{Name: "critic"}},
		}},
		Models: func() []ports.ModelListing { return nil },
	}}
	want := []workbench.Item{{ID: "QA", Label: "Q&A Agent"}, {ID: "critic", Label: "critic"}}
	if got, _ := s.List(); !slices.Equal(got, want) {
		t.Errorf("the list is %v, want %v", got, want)
	}
}
