package language

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/app/buddy"
	"icode/app/slash"
	"icode/app/tools/catalog"
	"icode/domain/settings"
	"icode/domain/trajectory"
	"icode/ports"
)

// messages maps each text of the interface to a place that uses it.
type messages map[string]string

func (m messages) add(place string, texts ...string) {
	for _, text := range texts {
		if text != "" && m[text] == "" {
			m[text] = place
		}
	}
}

// collect finds every constant of the type ui.Msg, and adds the tables that screens convert to it.
func collect(t *testing.T) messages {
	found := messages{}
	packages := listPackages(t)
	files := token.NewFileSet()
	checker := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(packages[slices.IndexFunc(packages, func(p listed) bool { return p.ImportPath == path })].Export)
	})}
	for _, p := range packages {
		if strings.HasPrefix(p.ImportPath, "icode/adapters/tui") {
			found.addConstants(t, files, checker, p)
		}
	}
	for _, tab := range settings.Tabs() {
		found.add("domain/settings", tab.Title, tab.Help)
		for _, group := range tab.Groups {
			found.add("domain/settings", group.Title)
			for _, field := range group.Fields {
				found.add("the setting "+field.Key, field.Label, field.Help)
			}
		}
	}
	for _, command := range (slash.Table{}).List() {
		found.add("the command /"+command.Name, command.Help, command.More)
	}
	for _, kind := range ports.ContextKinds() {
		found.add("ports.ContextKinds", string(kind))
	}
	for _, sentence := range trajectory.Wording() {
		found.add("trajectory.Wording", sentence)
	}
	phrases := catalog.CommonPhrases()
	for _, family := range catalog.Tools().Families() {
		found.add("the tools of the kind "+string(family.Kind), family.Label, family.Help)
		phrases = append(phrases, family.Phrases...)
	}
	for _, phrase := range phrases {
		found.add("app/tools/catalog", phrasePrefix+phrase)
	}
	found.add("app/buddy", slices.Concat(buddy.Species(), buddy.Rarities(), buddy.Traits())...)
	return found
}

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

func listPackages(t *testing.T) (packages []listed) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles", "icode/adapters/tui/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

func (m messages) addConstants(t *testing.T, files *token.FileSet, checker types.Config, p listed) {
	// Reading the folders makes go test run this again when one gains a file.
	if _, err := os.ReadDir(p.Dir); err != nil {
		t.Fatal(err)
	}
	var sources []*ast.File
	for _, name := range p.GoFiles {
		source, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, source)
	}
	info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := checker.Check(p.ImportPath, files, sources, &info); err != nil {
		t.Fatal(err)
	}
	for _, source := range sources {
		ast.Inspect(source, func(node ast.Node) bool {
			expression, _ := node.(ast.Expr)
			value := info.Types[expression]
			if value.Value == nil || value.Type.String() != "icode/adapters/tui/ui.Msg" {
				return true
			}
			at := files.Position(node.Pos())
			m.add(fmt.Sprintf("%s/%s:%d", strings.TrimPrefix(p.ImportPath, "icode/"), filepath.Base(at.Filename), at.Line), constant.StringVal(value.Value))
			return false
		})
	}
}
