package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

// commandLine takes the place of kong's Parse, Validate and Run. Those look for methods by
// any name, and then the linker must keep every method of every type: a tenth of the binary.
// It also keeps whatever has the name of a method in use, so commands have Perform and validate.
type commandLine struct{ *kong.Context }

// applier is a command or a flag that changes the wiring before anything runs.
type applier interface{ apply(*wiring) }

// answer prints the help or the version, if the line asks for one of them.
func (l commandLine) answer(version string) (answered bool) {
	for _, step := range l.Path {
		switch {
		case step.Flag == nil:
		case step.Flag == l.Model.HelpFlag:
			_ = l.PrintUsage(false) // fails only if nobody reads it
			return true
		case step.Flag.Target.Type() == reflect.TypeFor[kong.VersionFlag]():
			fmt.Fprintln(l.Stdout, version)
			return true
		}
	}
	return false
}

// fill gives the command its flags and arguments, and checks them.
func (l commandLine) fill() error {
	if err := l.Reset(); err != nil {
		return err
	}
	if _, err := l.Apply(); err != nil {
		return err
	}
	if err := l.checkChoices(); err != nil {
		return err
	}
	for _, node := range l.nodes() {
		if own, ok := node.Target.Addr().Interface().(interface{ validate() error }); ok {
			if err := own.validate(); err != nil {
				return fmt.Errorf("%s: %w", node.Path(), err)
			}
		}
	}
	return cmp.Or(l.checkComplete(), l.checkExclusive())
}

// nodes lists the named command and those above it, from the top.
func (l commandLine) nodes() (nodes []*kong.Node) {
	for node := l.Selected(); node != nil; node = node.Parent {
		nodes = slices.Insert(nodes, 0, node)
	}
	return nodes
}

// given lists the flags and arguments that the line itself holds.
func (l commandLine) given() (values []*kong.Value) {
	for _, step := range l.Path {
		if step.Flag != nil {
			values = append(values, step.Flag.Value)
		} else if step.Positional != nil {
			values = append(values, step.Positional)
		}
	}
	return values
}

func (l commandLine) checkChoices() error {
	for _, value := range l.given() {
		if value.Enum == "" {
			continue
		}
		if text, choices := reflect.Indirect(value.Target).String(), value.EnumSlice(); !slices.Contains(choices, text) {
			return fmt.Errorf("%s must be one of %s but got %q", value.ShortSummary(), quoteAll(choices, ","), text)
		}
	}
	return nil
}

func (l commandLine) checkComplete() error {
	node := cmp.Or(l.Selected(), l.Model.Node)
	var missing []string
	for _, argument := range node.Positional {
		if argument.Required && !argument.Set {
			missing = append(missing, argument.Summary())
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("expected %q", strings.Join(missing, " "))
	}
	if runOf(node).IsValid() {
		return nil
	}
	for _, child := range node.Children {
		if !child.Hidden {
			missing = append(missing, child.Name)
		}
	}
	return fmt.Errorf("expected one of %s", quoteAll(missing, ", "))
}

// checkExclusive refuses two flags that share a name in their xor tags.
func (l commandLine) checkExclusive() error {
	first := map[string]*kong.Flag{}
	for _, flag := range l.Flags() {
		for _, group := range flag.Xor {
			if flag.Set && first[group] != nil {
				return fmt.Errorf("--%s and --%s can't be used together", first[group].Name, flag.Name)
			} else if flag.Set {
				first[group] = flag
			}
		}
	}
	return nil
}

// run calls the command's Perform, which may ask for the wiring and for the commands above it.
func (l commandLine) run(w *wiring) error {
	var targets []any
	for _, node := range l.nodes() {
		targets = append(targets, node.Target.Addr().Interface())
	}
	parts := slices.Clone(targets)
	for _, value := range l.given() {
		parts = append(parts, value.Target.Interface())
	}
	for _, part := range parts {
		if part, ok := part.(applier); ok {
			part.apply(w)
		}
	}
	results, err := l.Call(runOf(l.Selected()).Interface(), append(targets, w)...)
	if err == nil {
		err, _ = results[0].(error)
	}
	return err
}

func runOf(node *kong.Node) reflect.Value { return node.Target.Addr().MethodByName("Perform") }

func quoteAll(words []string, separator string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return strings.Join(quoted, separator)
}
