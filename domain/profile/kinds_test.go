package profile_test

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
)

func TestSwitchingAKindOfToolChangesThatKindAlone(t *testing.T) {
	kinds := []ports.ToolKind{
		ports.KindRead, ports.KindWrite, ports.KindSearch, ports.KindShell, ports.KindWebSearch, ports.KindWebFetch,
		ports.KindAskUser, ports.KindSleep, ports.KindDocuments, ports.KindTodo, ports.KindSubAgent, ports.KindThread,
	}
	markdown := profile.Markdown{}.Document("Docs")
	starts := []ports.Node{
		{}, markdown,
		markdown.With("disallowedTools", ports.TextNode("Read")),
		markdown.With("tools", ports.TextNode("Read, Grep, Bash(git diff:*)")),
		markdown.With("tools", ports.TextNode("*")).With("disallowedTools", ports.TextNode("Edit, Write")),
		markdown.With("tools", ports.Node{}.With("write", ports.BoolNode(false))),
		markdown.With("disabled-tool-groups", ports.TextNode("shell")),
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		document := starts[rapid.IntRange(0, len(starts)-1).Draw(t, "start")]
		for _, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 6).Draw(t, "kinds") {
			before := profile.Kinds(catalog.Tools(), document)
			document = profile.WithKind(catalog.Tools(), document, kind, !slices.Contains(before, kind))
			after := profile.Kinds(catalog.Tools(), document)
			for _, other := range kinds {
				if changed := slices.Contains(before, other) != slices.Contains(after, other); changed != (other == kind) {
					t.Fatalf("switching %s led from %v to %v", kind, before, after)
				}
			}
		}
	})
}
