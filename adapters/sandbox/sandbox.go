// Package sandbox confines programs on Linux. Landlock cannot be undone, so each
// program is started through a copy of this one, which limits itself and then
// becomes the program. Landlock cannot close part of a writable folder, so
// read-only mounts in a private namespace do that.
package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"icode/ports"
)

// ChildCommand is the first argument of a process that must call Child.
const ChildCommand = "__sandbox"

// self still leads to the running binary after an upgrade has replaced its file.
const self = "/proc/self/exe"

// exitCannotRun is the shells' status for a program that could not be started.
const exitCannotRun = 126

// Sandbox implements ports.Sandbox.
type Sandbox struct {
	Processes ports.Processes // the unconfined ones
	Files     ports.Files
	UserHome  string
	Getenv    func(string) string
}

// rules is what the child is told to enforce.
type rules struct {
	Writable []string
	Network  bool
	Mounts   []mount
	// Closed lists the protected paths where there can be no mounts.
	Closed []string
	// Terminal lets the program open its own terminal by name, as a password prompt does.
	Terminal bool
	// Trial ends the child once the rules are in force.
	Trial bool
}

// mount puts a path on top of itself.
type mount struct {
	Path     string
	ReadOnly bool
}

// Confine follows links once, now, so that a program cannot widen the limits of
// the next by putting a link in a writable folder's place.
func (s Sandbox) Confine(limits ports.Limits) (ports.Confinement, error) {
	if err := enforceable(); err != nil {
		return ports.Confinement{}, ports.Errorf(ports.CodeSandbox,
			"The sandbox cannot be used: %w. Nothing was run. To work without it, pass --sandbox off.", err)
	}
	places, prepare := slices.Clone(limits.Writable), func() {}
	if limits.Temp {
		places = append(places, s.tempFolders()...)
	}
	if limits.Caches {
		caches := s.caches()
		for _, cache := range caches {
			places = append(places, cache.path)
		}
		prepare = sync.OnceFunc(func() { create(caches) })
	}
	projects := s.resolved(limits.Projects)
	for _, project := range projects {
		// A repository of dotfiles is not that of every folder in the home.
		if r := repositoryOf(project); r.common != "" && !slices.Contains(s.resolved([]string{s.UserHome}), r.root) {
			places = append(places, r.common)
		}
	}
	c := confined{processes: s.Processes, network: limits.Network, prepare: prepare}
	c.protection = protection{projects: projects, folders: s.resolved(limits.Protected), writable: s.resolved(places)}
	confinement := ports.Confinement{Writable: c.writable, Protects: func(string) bool { return false }}
	if len(projects) > 0 {
		c.resolve = s.Files.Resolve
		c.nested = sync.OnceValue(func() []string { return nestedCheckouts(projects) })
		c.chooseMounts(projects[0])
		confinement.Protects = c.protects
		if !c.canMount {
			confinement.Warnings = []ports.Warning{ports.Warnf("sandbox_narrow", noNamespaces)}
		}
	}
	confinement.Processes = c
	return confinement, nil
}

const noNamespaces = "This system allows no user namespaces. To protect .git and .chrys without them, " +
	"sandboxed commands cannot add or remove files at the top of the workspace, or write with Git. " +
	"See Requirements in the guide's sandbox page."

func (s Sandbox) resolved(paths []string) (real []string) {
	for _, path := range paths {
		if resolved, err := s.Files.Resolve(path); err == nil && !slices.Contains(real, resolved) {
			real = append(real, resolved)
		}
	}
	return real
}

type confined struct {
	protection
	processes ports.Processes
	network   bool
	prepare   func()

	canMount, userNamespace bool
}

// chooseMounts tries them out, since a system may grant a namespace and no rights
// in it. Root does without a user namespace if it can, to keep others' files in reach.
func (c *confined) chooseMounts(dir string) {
	attempts := []bool{true}
	if os.Geteuid() == 0 {
		attempts = []bool{false, true}
	}
	for _, userNamespace := range attempts {
		spec := ports.ProcessSpec{Argv: []string{self}, Dir: dir, Stdout: io.Discard, UserNamespace: userNamespace}
		trial, err := c.start(spec, rules{Mounts: []mount{{Path: dir, ReadOnly: true}}, Trial: true})
		if err == nil && trial.Exit().Code == 0 {
			c.canMount, c.userNamespace = true, userNamespace
			return
		}
	}
}

func (c confined) Start(spec ports.ProcessSpec) (ports.Process, error) {
	c.prepare()
	r := rules{Writable: c.writable, Network: c.network, Terminal: spec.HasTerminal()}
	if !c.canMount {
		for _, entry := range c.list() {
			r.Closed = append(r.Closed, entry.path)
		}
		return c.start(spec, r)
	}
	paths := c.list()
	release := hold(paths)
	var absent []string
	r.Mounts, absent = c.mounts(paths)
	spec.UserNamespace = c.userNamespace && len(r.Mounts) > 0
	process, err := c.start(spec, r)
	if err != nil {
		release()
		return nil, err
	}
	return keepAbsent(process, absent, release), nil
}

func (c confined) start(spec ports.ProcessSpec, r rules) (ports.Process, error) {
	encoded, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	spec.Argv = append([]string{self, ChildCommand, string(encoded)}, spec.Argv...)
	return c.processes.Start(spec)
}

// Child takes the arguments after ChildCommand and becomes the confined program.
// It returns, with an exit status, only if that fails.
func Child(args []string) int {
	var r rules
	if len(args) < 2 || json.Unmarshal([]byte(args[0]), &r) != nil {
		fmt.Fprintln(os.Stderr, "icode: "+ChildCommand+" is for icode's own use; see --sandbox.")
		return exitCannotRun
	}
	fmt.Fprintf(os.Stderr, "icode: %s was not started in the sandbox: %v\n", args[1], become(r, args[1:]))
	return exitCannotRun
}
