package ports

import (
	"slices"
	"strings"
	"sync"
)

// ToolFamily declares the tools of one kind. A kind that no family declares is off.
type ToolFamily struct {
	Kind ToolKind
	// Label and Help describe the family in the agent editor.
	Label, Help string
	Tools       []ToolEntry
	// Group is what Kiki's disabled-tool-groups calls it.
	Group    string
	Grant    ToolGrant
	Standing ToolStanding
	Approval DefaultApproval
	// Agents names the built-in agents that have it.
	Agents []string
	// Phrases are its calls' verbs and outcomes, with %d for each number, for translation.
	Phrases []string
}

// ToolEntry declares one tool of a family.
type ToolEntry struct {
	Name string
	// Usual is what Claude Code calls it. A plugin's hook is told the first name.
	Usual []string
	// Aliases are its other names, in Kiki, opencode and elsewhere.
	Aliases []string
	// Group is set if Kiki has a group for this tool alone.
	Group string
	// WholeKind makes each of its names stand for all the tools of its kind.
	WholeKind bool
	// Helper marks a tool that only serves another of its kind, as a list of agents does.
	Helper bool
	// ReadsFile makes whatever restricts Read restrict this tool too.
	ReadsFile bool
	// MainOnly keeps it from sub-agents, whatever the standing of its family.
	MainOnly bool
	// Spare and SpareParameters are what a model with a small window is not offered.
	Spare           bool
	SpareParameters []string
	// Approval, if set, replaces the family's.
	Approval DefaultApproval
}

// ToolGrant is what a profile must say to have a family.
type ToolGrant int

// The grants.
const (
	GrantListed   ToolGrant = iota // a YAML profile lists the kind; a Markdown one need not
	GrantNamed                     // every profile names it: neither "*" nor silence does
	GrantUnlisted                  // nothing, but a list of tools can leave it out
	GrantAlways                    // nothing, and only a denial takes it away
)

// ToolStanding is whether a sub-agent can have a family.
type ToolStanding int

// The standings.
const (
	ForAnyAgent  ToolStanding = iota
	OptIn                     // off for a sub-agent until something names it
	ForMainAgent              // it acts on the whole session, so nothing opens it to a sub-agent
)

// DefaultApproval is whether a tool needs approval when no override of the profile names it.
type DefaultApproval int

// The default approvals. The first is the zero value, so a new tool changes nothing unasked.
const (
	ApproveChanges          DefaultApproval = iota // if the call is not read-only
	ApproveAlways                                  // whatever the profile's default
	ApproveUnlessOverridden                        // unless the profile has overrides, which replace this
	ApproveByProfile                               // only if the profile's default is require
	ApproveNever                                   // not even then, unless the profile has overrides
)

// ToolCatalog is every family of tools. It never changes, and its zero value declares none.
type ToolCatalog struct {
	families []ToolFamily
	meanings func() map[string]string // by folded name
}

// NewToolCatalog indexes families. Of two that share a name, the first has it.
func NewToolCatalog(families ...ToolFamily) ToolCatalog {
	return ToolCatalog{families: families, meanings: sync.OnceValue(func() map[string]string { return meaningsOf(families) })}
}

func meaningsOf(families []ToolFamily) map[string]string {
	meanings := make(map[string]string, 128)
	mean := func(meaning string, names ...string) {
		for _, name := range names {
			if name = FoldName(name); meanings[name] == "" {
				meanings[name] = meaning
			}
		}
	}
	for _, family := range families {
		mean(string(family.Kind), string(family.Kind))
		for _, tool := range family.Tools {
			meaning := tool.Name
			if tool.WholeKind {
				meaning = string(family.Kind)
			}
			mean(meaning, tool.Name)
			mean(meaning, tool.Usual...)
			mean(meaning, tool.Aliases...)
		}
	}
	return meanings
}

// Families lists all the families, in the order in which their tools are offered.
func (c ToolCatalog) Families() []ToolFamily { return c.families }

// Selectable lists the families that a YAML profile has only if it lists them.
func (c ToolCatalog) Selectable() []ToolFamily {
	return slices.DeleteFunc(slices.Clone(c.families), func(family ToolFamily) bool { return !family.Selectable() })
}

// Family finds the family of a kind.
func (c ToolCatalog) Family(kind ToolKind) (family ToolFamily, declared bool) {
	i := slices.IndexFunc(c.families, func(family ToolFamily) bool { return family.Kind == kind })
	if i < 0 {
		return ToolFamily{}, false
	}
	return c.families[i], true
}

// Meaning is the tool or the kind that a name stands for, however it is spelled, or "".
func (c ToolCatalog) Meaning(name string) string {
	if c.meanings == nil {
		return ""
	}
	return c.meanings()[FoldName(name)]
}

// Names lists the tools by the names that the model calls.
func (c ToolCatalog) Names() (names []string) {
	for _, family := range c.families {
		for _, tool := range family.Tools {
			names = append(names, tool.Name)
		}
	}
	return names
}

// Selectable reports whether a YAML profile has the family only if it lists it.
func (f ToolFamily) Selectable() bool { return f.Grant == GrantListed || f.Grant == GrantNamed }

// Tool finds a tool by its exact name. One that the user or a server named is not declared.
func (f ToolFamily) Tool(name string) (tool ToolEntry, declared bool) {
	i := slices.IndexFunc(f.Tools, func(tool ToolEntry) bool { return tool.Name == name })
	if i < 0 {
		return ToolEntry{}, false
	}
	return f.Tools[i], true
}

// FoldName makes names equal that differ only in case, dashes and underscores.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
