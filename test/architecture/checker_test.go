package architecture

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	topLevel = "domain ports adapters app cmd migrations test docs go.mod go.sum justfile README.md CHANGELOG.md LICENSE"
	// buildOutput is ignored by git.
	buildOutput = "bin dist icode icode.exe"
	filepathIO  = "Abs EvalSymlinks Glob Walk WalkDir"
)

// checker collects the violations in a tree. It parses every Go file, so build
// tags hide nothing from it.
type checker struct {
	tree       fs.FS
	violations []string
	documented map[string]bool // by package folder
}

func check(tree fs.FS) ([]string, error) {
	c := checker{tree: tree, documented: map[string]bool{}}
	err := fs.WalkDir(tree, ".", c.visit)
	for dir, documented := range c.documented {
		if !documented {
			c.report(dir, "has no package comment")
		}
	}
	slices.Sort(c.violations)
	return c.violations, err
}

func (c *checker) report(name, format string, args ...any) {
	c.violations = append(c.violations, name+" "+fmt.Sprintf(format, args...))
}

func (c *checker) visit(name string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil || name == ".":
		return err
	case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" || within(name, buildOutput):
	case !within(name, topLevel):
		c.report(name, "does not belong at the top level")
	case strings.HasSuffix(name, ".go"):
		return c.checkFile(name)
	default:
		return nil
	}
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func (c *checker) checkFile(name string) error {
	source, err := fs.ReadFile(c.tree, name)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	c.checkDeclarations(name, file)
	if strings.HasSuffix(name, "_test.go") {
		return nil
	}
	dir := path.Dir(name)
	c.documented[dir] = c.documented[dir] || file.Doc.Text() != ""
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if !mayImport(dir, imported) {
			c.report(name, "may not import %s", imported)
		}
		if imported == "path/filepath" && within(dir, "domain app") {
			c.forbid(name, file, spec, filepathIO, "does I/O with filepath.%s")
		}
		if imported == "time" && within(dir, "app") {
			c.forbid(name, file, spec, "Now Since Until", "calls time.%s; take a ports.Clock")
		}
	}
	return nil
}

func (c *checker) checkDeclarations(name string, file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "init" {
			c.report(name, "has an init function")
		}
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR || embeds(group.Doc) {
			continue
		}
		for _, spec := range group.Specs {
			value := spec.(*ast.ValueSpec)
			for i, variable := range value.Names {
				if variable.Name != "_" && !embeds(value.Doc) && !isSentinel(value, i) {
					c.report(name, "has the package-level variable %s", variable.Name)
				}
			}
		}
	}
}

func embeds(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(line *ast.Comment) bool {
		return strings.HasPrefix(line.Text, "//go:embed ")
	})
}

func isSentinel(spec *ast.ValueSpec, i int) bool {
	if i >= len(spec.Values) {
		return false
	}
	call, ok := spec.Values[i].(*ast.CallExpr)
	return ok && within(qualifiedName(call.Fun), "errors.New fmt.Errorf")
}

// qualifiedName spells an expression of the form package.Name, and is empty for others.
func qualifiedName(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if owner, ok := selector.X.(*ast.Ident); ok {
			return owner.Name + "." + selector.Sel.Name
		}
	}
	return ""
}

// forbid reports each use of some functions of an imported package.
func (c *checker) forbid(name string, file *ast.File, spec *ast.ImportSpec, functions, format string) {
	alias := path.Base(strings.Trim(spec.Path.Value, `"`))
	if spec.Name != nil {
		alias = spec.Name.Name
	}
	for node := range ast.Preorder(file) {
		if function, ok := strings.CutPrefix(qualifiedName(node), alias+"."); ok && within(function, functions) {
			c.report(name, format, function)
		}
	}
}
