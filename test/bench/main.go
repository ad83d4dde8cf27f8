// Command bench measures what docs/dev/performance.md reports, and prints that page's
// tables. It runs on Linux, from the root of the repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const pagePath = "docs/dev/performance.md"

type options struct {
	binary   string
	peers    bool
	modules  string
	trees    []string
	runs     int
	write    bool
	isolated bool
}

// part fills the table under one heading of the page.
type part struct {
	name, heading string
	measure       func(options) (table, error)
}

func parts() []part {
	all := []part{
		{"race", "The race", race},
		{"long", "A long turn", longTurn},
		{"attempts", "Attempts", attemptsSideBySide},
		{"grep", "grep and ripgrep", grepBesideRipgrep},
	}
	for _, s := range suites() {
		all = append(all, part{s.name, s.heading, func(options) (table, error) { return s.measure() }})
	}
	return all
}

func partNames() (names []string) {
	for _, p := range parts() {
		names = append(names, p.name)
	}
	return names
}

func main() {
	var o options
	flag.StringVar(&o.binary, "icode", "bin/icode", "the `binary` for race and long")
	flag.BoolVar(&o.peers, "peers", false, "race against codex, pi, opencode and iCode, installed if they are missing")
	flag.StringVar(&o.modules, "prefix", ".tools/peers", "the `folder` whose node_modules holds the peers")
	flag.Func("tree", "a `folder` for grep, repeatable (default: Go's module cache and GOROOT)", func(dir string) error {
		dir, err := filepath.Abs(dir)
		o.trees = append(o.trees, dir)
		return err
	})
	flag.IntVar(&o.runs, "runs", 3, "how many runs each median of race and grep is taken from")
	flag.BoolVar(&o.write, "write", false, "put the tables into "+pagePath)
	flag.BoolVar(&o.isolated, "isolated", false, "used by the race, to start itself in a network namespace")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: just bench [FLAG...] [PART...]\nParts: %s\n", strings.Join(partNames(), ", "))
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, chosen []string) error {
	var errBinary, errModules error
	o.binary, errBinary = filepath.Abs(o.binary)
	o.modules, errModules = filepath.Abs(o.modules)
	switch err := errors.Join(errBinary, errModules); {
	case err != nil:
		return err
	case o.runs < 1:
		return errors.New("-runs must be at least 1")
	case o.isolated:
		return raceInIsolation(o)
	}
	for _, name := range chosen {
		if !slices.Contains(partNames(), name) {
			return fmt.Errorf("there is no part %q. Flags go first, then any of: %s", name, strings.Join(partNames(), ", "))
		}
	}
	var failures []error
	for _, p := range parts() {
		if len(chosen) > 0 && !slices.Contains(chosen, p.name) {
			continue
		}
		if err := p.report(o); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
		}
	}
	return errors.Join(failures...)
}

func (p part) report(o options) error {
	fmt.Printf("## %s\n\n", p.heading)
	conditions := machine()
	t, err := p.measure(o)
	if err != nil {
		return err
	}
	text := t.markdown(conditions)
	if fmt.Println(text); !o.write {
		return nil
	}
	page, err := os.ReadFile(pagePath)
	if err != nil {
		return err
	}
	rewritten, err := replaceTable(string(page), p.heading, text)
	if err != nil {
		return err
	}
	return os.WriteFile(pagePath, []byte(rewritten), 0o644)
}
