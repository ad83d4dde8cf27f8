package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"icode/ports"
)

// Under golangci-lint, gochecksumtype sees one package at a time, and so no switch
// outside ports. This is its rule for the whole tree.
func TestASwitchOverCommandsOrEventsHasEveryMemberOrADefault(t *testing.T) {
	tree, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !within(name, "domain app adapters cmd") || !strings.HasSuffix(name, ".go") {
			return err
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil || !strings.Contains(string(source), ".(type)") {
			return err
		}
		missing, switches := missingCases(t, string(source))
		checked += switches
		if len(missing) > 0 {
			t.Errorf("%s has a switch without a case for %s", name, strings.Join(missing, ", "))
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("%d switches were checked: %v", checked, err)
	}
}

func TestAMissingCaseIsFound(t *testing.T) {
	const head = "package p\nfunc f() { switch c.(type) { case ports.Send: "
	if missing, _ := missingCases(t, head+"} }"); !slices.Contains(missing, "ports.Retry") {
		t.Errorf("missing: %v", missing)
	}
	if missing, _ := missingCases(t, head+"\ndefault: } }"); len(missing) > 0 {
		t.Errorf("missing despite a default: %v", missing)
	}
}

func missingCases(t *testing.T, source string) (missing []string, switches int) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		cases := casesWithoutDefault(node)
		handled := func(member string) bool { return slices.Contains(cases, member) }
		for _, set := range [][]string{typeNames(ports.Commands()), typeNames(ports.Events())} {
			if slices.ContainsFunc(set, handled) {
				switches++
				missing = append(missing, slices.DeleteFunc(set, handled)...)
			}
		}
	}
	return missing, switches
}

// casesWithoutDefault is nil for all but a type switch that has no default.
func casesWithoutDefault(node ast.Node) (cases []string) {
	typeSwitch, ok := node.(*ast.TypeSwitchStmt)
	if !ok {
		return nil
	}
	for _, clause := range typeSwitch.Body.List {
		types := clause.(*ast.CaseClause).List
		if types == nil {
			return nil
		}
		for _, expression := range types {
			cases = append(cases, qualifiedName(expression))
		}
	}
	return cases
}

func typeNames[T any](set map[string]T) (names []string) {
	for _, member := range set {
		names = append(names, reflect.TypeOf(member).String())
	}
	return names
}
