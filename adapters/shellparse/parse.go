// Package shellparse turns a shell command line into plain values, so that it
// can be judged before it runs. It errs on one side: what it does not model is
// marked unknown or opaque.
package shellparse

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"icode/ports"
)

const (
	maxBytes = 128 << 10
	// maxDepth counts syntax nodes. A chain of && takes two for each link.
	maxDepth = 400
)

// Parser implements ports.ShellParser.
type Parser struct{}

// Parse reads a line as bash does, or a plain one as cmd or PowerShell does.
func (Parser) Parse(dialect ports.Dialect, line string) (ports.Script, error) {
	if len(line) > maxBytes {
		return ports.Script{}, fmt.Errorf("it is over %d KiB", maxBytes>>10)
	}
	if dialect == ports.DialectCmd || dialect == ports.DialectPowerShell {
		return parsePlain(dialect, line)
	}
	script, err := parse(syntax.LangBash, line)
	if err == nil && dialect == ports.DialectSh {
		if strict, err := parse(syntax.LangPOSIX, line); err != nil || !reflect.DeepEqual(strict, script) {
			script.Commands = append(script.Commands, strict.Commands...)
			script.Opaque = "syntax that shells read differently"
		}
	}
	return script, err
}

func parse(language syntax.LangVariant, line string) (ports.Script, error) {
	file, err := syntax.NewParser(syntax.Variant(language), syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil {
		return ports.Script{}, err
	}
	r := &reader{line: line, gates: map[*syntax.Stmt]bool{}}
	// The library drops some of these, where a shell keeps them.
	if strings.ContainsFunc(line, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }) {
		r.opaque("a control character")
	}
	if n := len(file.Stmts); n > 0 {
		r.markGates(file.Stmts[n-1])
	}
	syntax.Walk(file, r.visit)
	if r.tooDeep {
		return ports.Script{}, fmt.Errorf("it is nested over %d levels deep", maxDepth)
	}
	return r.script, nil
}

// reader gathers a Script from a syntax tree.
type reader struct {
	line    string
	script  ports.Script
	gates   map[*syntax.Stmt]bool
	path    []syntax.Node // from the root to the node being visited
	tooDeep bool
}

func (r *reader) opaque(what string) { r.script.Opaque = cmp.Or(r.script.Opaque, what) }

// markGates finds the links of a chain of &&.
func (r *reader) markGates(stmt *syntax.Stmt) {
	if stmt.Negated || len(stmt.Redirs) > 0 {
		return
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt {
			r.markGates(command.X)
			r.markGates(command.Y)
		}
	case *syntax.CallExpr:
		r.gates[stmt] = len(command.Assigns) == 0
	}
}

func (r *reader) visit(node syntax.Node) bool {
	if node == nil {
		r.path = r.path[:len(r.path)-1]
		return true
	}
	if len(r.path) >= maxDepth {
		r.tooDeep = true
		return false
	}
	r.path = append(r.path, node)
	switch node := node.(type) {
	case *syntax.Stmt:
		r.statement(node)
	case *syntax.ParamExp:
		r.parameter(node)
	case *syntax.Subshell, *syntax.ProcSubst:
		r.script.Subshells = true
	case *syntax.CmdSubst:
		r.script.Subshells = true
		if node.TempFile || node.ReplyVar || (node.Backquotes && strings.Contains(r.source(node), `\`)) {
			r.opaque("an unusual substitution")
		}
	case *syntax.Comment:
		if strings.HasSuffix(strings.TrimRight(node.Text, "\n"), `\`) {
			r.opaque("a comment that ends in a backslash")
		}
	default:
		r.opaque(hazard(node))
	}
	return true
}

// hazard names the constructs that can run text as code. Arithmetic does so
// through array subscripts, even in the values of variables.
func hazard(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		return "arithmetic"
	case *syntax.BinaryTest:
		if op := node.Op.String(); strings.HasPrefix(op, "-") {
			return "the test " + op
		}
	case *syntax.UnaryTest:
		if node.Op == syntax.TsVarSet || node.Op == syntax.TsRefVar {
			return "the test " + node.Op.String()
		}
	case *syntax.Assign:
		if node.Index != nil || node.Array != nil {
			return "an array"
		}
	case *syntax.Redirect:
		if node.N != nil && strings.HasPrefix(node.N.Value, "{") {
			return "a named file descriptor"
		}
	case *syntax.FuncDecl:
		return "a function"
	case *syntax.CoprocClause:
		return "a coprocess"
	case *syntax.ExtGlob:
		return "an extended pattern"
	}
	return ""
}

func (r *reader) parameter(p *syntax.ParamExp) {
	if p.Param != nil {
		r.script.Variables = append(r.script.Variables, p.Param.Value)
	}
	plain := p.Param != nil && !p.Excl && p.Index == nil && p.Slice == nil
	if p.Exp != nil {
		// Quotes in the operand mean different things to different shells.
		plain = plain && !strings.ContainsAny(p.Exp.Op.String(), "@=") && !strings.ContainsAny(r.source(p), `'"\`)
	}
	end := min(int(p.End().Offset()), len(r.line))
	if zshSubscript := p.Short && strings.HasPrefix(r.line[end:], "["); !plain || p.Repl != nil || zshSubscript {
		r.opaque("a complex expansion")
	}
}

func (r *reader) statement(stmt *syntax.Stmt) {
	command := ports.SimpleCommand{Gates: r.gates[stmt], Repeats: r.inLoop()}
	for _, redirect := range stmt.Redirs {
		command.Redirects = append(command.Redirects, r.redirect(redirect))
	}
	switch node := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		command.Assignments = r.assignments(node.Assigns)
		for _, word := range node.Args {
			command.Words = append(command.Words, r.word(word))
		}
	case *syntax.DeclClause:
		command.Words = []ports.Word{{Text: node.Variant.Value}}
		for _, argument := range node.Args {
			command.Words = append(command.Words, ports.Word{Text: r.source(argument), Unknown: argument.Name == nil || !argument.Naked})
		}
	case *syntax.ForClause:
		if loop, ok := node.Loop.(*syntax.WordIter); ok {
			command.Assignments = []ports.Assignment{{Name: loop.Name.Value}}
			for _, item := range loop.Items {
				command.Assignments = append(command.Assignments, ports.Assignment{Name: loop.Name.Value, Value: r.word(item)})
			}
		}
	}
	if len(command.Words)+len(command.Assignments)+len(command.Redirects) > 0 {
		r.script.Commands = append(r.script.Commands, command)
	}
}

func (r *reader) inLoop() bool {
	for _, node := range r.path {
		switch node.(type) {
		case *syntax.ForClause, *syntax.WhileClause:
			return true
		}
	}
	return false
}

func (r *reader) assignments(assigns []*syntax.Assign) (list []ports.Assignment) {
	for _, assign := range assigns {
		if assign.Name != nil {
			list = append(list, ports.Assignment{Name: assign.Name.Value, Value: r.word(assign.Value)})
		}
	}
	return list
}

func (r *reader) redirect(redirect *syntax.Redirect) ports.Redirect {
	file := r.word(redirect.Word)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return ports.Redirect{}
	case syntax.RdrIn:
		return ports.Redirect{Reads: true, File: file}
	case syntax.DplIn, syntax.DplOut:
		if !file.Unknown && !file.Home && strings.Trim(file.Text, "0123456789-") == "" && len(file.Text) == 1 {
			return ports.Redirect{}
		}
	default:
	}
	return ports.Redirect{Writes: true, File: file}
}

func (r *reader) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(r.line))
	return r.line[min(int(node.Pos().Offset()), end):end]
}
