package catalog_test

import (
	"slices"
	"testing"

	"icode/app/prompt"
	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
)

func TestAKindThatIsNotDeclaredIsOff(t *testing.T) {
	tool := ports.ToolSpec{Name: "teleport", Kind: "travel"}
	agent := ports.AgentProfile{Tools: ports.ToolSelection{AllKinds: true, Allow: []string{"*", "teleport"}}}
	if profile.GetsTool(catalog.Tools(), agent, profile.Role{}, tool) {
		t.Error("an undeclared kind was given")
	}
	declared := ports.NewToolCatalog(ports.ToolFamily{Kind: tool.Kind, Tools: []ports.ToolEntry{{Name: tool.Name}}})
	if !profile.GetsTool(declared, agent, profile.Role{}, tool) {
		t.Error("a declared kind was not given")
	}
	if profile.GetsTool(declared, ports.AgentProfile{}, profile.Role{}, tool) {
		t.Error("a YAML profile got a kind that it does not list")
	}
}

func TestNoNameIsTakenByAnotherFamily(t *testing.T) {
	tools := catalog.Tools()
	for _, family := range tools.Families() {
		own := []string{string(family.Kind)}
		for _, tool := range family.Tools {
			own = append(own, tool.Name)
		}
		for _, tool := range family.Tools {
			for _, name := range slices.Concat(own, tool.Usual, tool.Aliases) {
				if meant := tools.Meaning(name); !slices.Contains(own, meant) {
					t.Errorf("%s, of the kind %s, stands for %s", name, family.Kind, meant)
				}
			}
		}
	}
}

func TestFamiliesHaveALabelAndNameRealAgents(t *testing.T) {
	for _, family := range catalog.Tools().Families() {
		if family.Selectable() && family.Label == "" {
			t.Errorf("the kind %s has no label for the agent editor", family.Kind)
		}
		for _, name := range family.Agents {
			named := func(agent ports.AgentProfile) bool { return agent.Name == name }
			if !slices.ContainsFunc(prompt.Builtins(), named) {
				t.Errorf("the kind %s is for %s, which is no built-in agent", family.Kind, name)
			}
		}
	}
}
