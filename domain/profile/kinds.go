package profile

import (
	"slices"
	"strings"

	"icode/ports"
)

// Kinds is the kinds of built-in tool that a document gives a main agent, in whole or in part.
func Kinds(tools ports.ToolCatalog, document ports.Node) (kinds []ports.ToolKind) {
	if !IsMarkdown(document) {
		return toolKinds(&ports.Decoder{Tools: tools}, document.Get("tools"))
	}
	agent := FromMarkdown(tools, Markdown{Fields: document}).Profile
	gets := func(tool ports.ToolSpec) bool { return GetsTool(tools, agent, Role{}, tool) }
	for _, family := range tools.Selectable() {
		if anyTool(family, gets) {
			kinds = append(kinds, family.Kind)
		}
	}
	return kinds
}

// anyTool reports whether a test holds for one of a family's tools that is of use by itself.
func anyTool(family ports.ToolFamily, test func(ports.ToolSpec) bool) bool {
	return slices.ContainsFunc(family.Tools, func(tool ports.ToolEntry) bool {
		return !tool.Helper && test(ports.ToolSpec{Name: tool.Name, Kind: family.Kind})
	})
}

// WithKind gives a kind of tool, or takes it away, and changes no other kind. In a
// Markdown profile a wider restriction may still hold it back, which Kinds tells.
func WithKind(tools ports.ToolCatalog, document ports.Node, kind ports.ToolKind, on bool) ports.Node {
	if !IsMarkdown(document) {
		section := document.Get("tools")
		kinds := slices.DeleteFunc(new(ports.Decoder).Texts(section.Get("builtins")), func(listed string) bool {
			return strings.EqualFold(listed, string(kind))
		})
		if on {
			kinds = append(kinds, string(kind))
		}
		return document.With("tools", section.With("builtins", ports.ListNode(kinds)))
	}
	family, _ := tools.Family(kind)
	editor := kindEditor{tools, family}
	if on {
		return editor.grant(document)
	}
	return editor.revoke(document)
}

// A kindEditor changes what a Markdown profile says of one family.
type kindEditor struct {
	tools  ports.ToolCatalog
	family ports.ToolFamily
}

func (e kindEditor) revoke(document ports.Node) ports.Node {
	listed := document.Get("tools")
	if allowed := ToolEntries(listed); listed.Kind == ports.NodeMap {
		document = document.With("tools", e.switched(listed, false))
	} else if slices.ContainsFunc(allowed, e.namedBy) {
		document = document.With("tools", ports.ListNode(slices.DeleteFunc(allowed, e.namedBy)))
	}
	if !e.givenBy(document) {
		return document
	}
	denied := ToolEntries(document.Get("disallowedTools"))
	return document.With("disallowedTools", ports.ListNode(append(denied, e.entry())))
}

func (e kindEditor) grant(document ports.Node) ports.Node {
	had, listed := Kinds(e.tools, document), document.Get("tools")
	if denied := ToolEntries(document.Get("disallowedTools")); slices.ContainsFunc(denied, e.coveredBy) {
		denied = slices.DeleteFunc(denied, e.coveredBy)
		document = document.With("disallowedTools", ports.ListNode(denied))
		if len(denied) == 0 {
			document = document.Without("disallowedTools")
		}
	}
	switch {
	case e.givenBy(document):
	case listed.Kind == ports.NodeMap:
		document = document.With("tools", e.switched(listed, true))
	case document.Has("tools"):
		document = document.With("tools", ports.ListNode(append(ToolEntries(listed), e.entry())))
	default:
		document = document.With("tools", ports.ListNode([]string{"*", e.entry()}))
	}
	// A lifted denial may have covered more than this kind.
	for _, gained := range Kinds(e.tools, document) {
		if gained != e.family.Kind && !slices.Contains(had, gained) {
			document = WithKind(e.tools, document, gained, false)
		}
	}
	return document
}

func (e kindEditor) givenBy(document ports.Node) bool {
	return slices.Contains(Kinds(e.tools, document), e.family.Kind)
}

// namedBy and coveredBy pass over an entry with a wildcard, which may stand for much else.
func (e kindEditor) namedBy(entry string) bool {
	return !hasWildcard(entry) &&
		anyTool(e.family, func(tool ports.ToolSpec) bool { return names(e.tools, entry, tool) })
}

func (e kindEditor) coveredBy(entry string) bool {
	return !hasWildcard(entry) &&
		anyTool(e.family, func(tool ports.ToolSpec) bool { return covers(e.tools, entry, tool) })
}

// switched is a mapping of tools to true or false, with one entry for the family.
func (e kindEditor) switched(listed ports.Node, on bool) ports.Node {
	listed.Fields = slices.DeleteFunc(slices.Clone(listed.Fields), func(field ports.Field) bool {
		return e.namedBy(field.Name)
	})
	return listed.With(e.entry(), ports.BoolNode(on))
}

// entry is what to write for the family: its only tool's name, which Kiki reads too, or else its kind.
func (e kindEditor) entry() string {
	if tools := e.family.Tools; len(tools) == 1 && !tools[0].WholeKind {
		return tools[0].Name
	}
	return string(e.family.Kind)
}

// ToolEntries reads a Markdown profile's list of tools, however it is written.
func ToolEntries(node ports.Node) []string { return toolEntries(&ports.Decoder{}, node) }
