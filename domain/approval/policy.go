// Package approval decides whether a call runs, needs approval or is refused,
// from its effects, the agent's levels, the user's rules and the mode. It sees
// shell syntax and the disk only through the interfaces that it is given.
package approval

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"

	"icode/ports"
)

// Disk is what judging a path needs of ports.Files.
type Disk interface {
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Resolve(path string) (string, error)
	Open(ctx context.Context, path string) (io.ReadCloser, error)
}

// Policy is all that decides on one agent's calls, but for the mode and the remembered rules.
type Policy struct {
	Tools  ports.ToolCatalog
	Levels ports.ApprovalLevels
	// Added is the levels of a sub-agent and of those above it. They can require approval, and never waive it.
	Added  []ports.ApprovalLevels
	Filter ports.ShellFilter
	// ReadOnly refuses, in every mode, what plan mode does.
	ReadOnly bool
	// Visiting is set for work that an agent of another project has asked for, and could not write here unasked.
	Visiting bool
	// DenyCommands and DenyPaths are the user's rules, as written.
	DenyCommands, DenyPaths []string

	Dir, UserHome string
	ExtraDirs     []string // the workspace's other folders
	Home          string   // icode's own folder
	SessionRoot   string   // the folder that holds "sessions"
	Disk          Disk
	Parser        ports.ShellParser
	Repositories  ports.Repositories
	Path          []string // the folders in which the shell looks for programs
}

// Verdict is what becomes of a call.
type Verdict string

// The verdicts.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Judge Verdict = "judge" // ask, unless the judge model finds it safe
	Deny  Verdict = "deny"
)

// Decision is a verdict and its grounds.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	// OnlyReading marks a refusal, or plan mode's question, that leaves any way of reading open.
	OnlyReading bool `json:"-"`
	// Rules would together let the call run unasked. There are none if no rule can.
	Rules []string `json:"rules,omitempty"`
	// Subjects is what rules must cover, for CheckRules.
	Subjects []string `json:"-"`
}

// Decide judges a call. Remembered is called only if rules can matter.
func (p Policy) Decide(call ports.CallInfo, mode ports.ApprovalMode, remembered func() []string) Decision {
	decision := p.decide(call, mode, remembered)
	if call.Tool != ports.PatchTool {
		return decision
	}
	// A patch does the work of these two, so what asks about either asks about it.
	for _, tool := range []string{"edit_file", "write_file"} {
		if decision.Verdict == Allow {
			call.Tool = tool
			decision = p.decide(call, mode, remembered)
		}
	}
	return decision
}

func (p Policy) decide(call ports.CallInfo, mode ports.ApprovalMode, remembered func() []string) Decision {
	escapes := slices.ContainsFunc(call.Effects, func(e ports.Effect) bool { return e.Escapes })
	bypassed := Decision{Verdict: Allow, Reason: "approval is bypassed"}
	limited := p.ReadOnly || len(p.DenyCommands)+len(p.DenyPaths)+len(p.Filter.Programs) > 0
	if mode == ports.ModeBypass && !escapes && !limited && !slices.ContainsFunc(call.Effects, p.mayChangeMemory) {
		return bypassed
	}
	r := p.review()
	r.planning = mode == ports.ModePlan
	for _, effect := range call.Effects {
		r.effect(call, effect)
		r.checkMemory(effect)
	}
	ask := Ask
	if mode == ports.ModeAuto {
		ask = Judge
	}
	switch {
	case r.denied != "":
		return Decision{Verdict: Deny, Reason: r.denied}
	case p.ReadOnly && r.changes != "":
		return Decision{Verdict: Deny, Reason: "this agent may only read, and " + r.changes, OnlyReading: true}
	case r.altersMemory && !r.planning:
		return Decision{Verdict: Ask, Reason: changesMemory}
	case r.planning && r.changes != "":
		return r.whilePlanning(call, remembered)
	case escapes:
		return Decision{Verdict: Ask, Reason: "it asks to run outside the sandbox"}
	case mode == ports.ModeBypass:
		return bypassed
	case r.sensitive != "":
		return Decision{Verdict: ask, Reason: r.sensitive}
	case always(p.Levels, call):
		return Decision{Verdict: ask, Reason: "the agent's profile asks about every use of " + call.Tool}
	case !p.requires(call, r.changes != ""):
		return Decision{Verdict: Allow, Reason: "the agent needs no approval for " + call.Tool}
	case len(r.needs) == 0:
		return Decision{Verdict: Allow, Reason: cmp.Or(r.excuse, "it only reads")}
	}
	return settle(r.needs, outsidePlanMode(remembered()), ask)
}

// always leaves commands to the usual rules, which ask unless one only reads.
func always(levels ports.ApprovalLevels, call ports.CallInfo) bool {
	return call.Kind != ports.KindShell && call.Kind != ports.KindAskUser && slices.ContainsFunc(levels.Always, func(name string) bool {
		return name == "*" || name == call.Tool || name == string(call.Kind)
	})
}

func isWeb(kind ports.ToolKind) bool {
	return kind == ports.KindWebFetch || kind == ports.KindWebSearch
}

// review gathers what is found out about one call. Each text is the first reason of its kind.
type review struct {
	Policy
	places
	denied    string
	sensitive string
	changes   string // why it is not read-only
	certain   string // why a command is sure to change something
	excuse    string // why a change needs no approval
	needs     []need
	written   []string // the paths that may be written to, as spelled and as resolved
	budget    int      // how much more may be looked at
	// planning is set in plan mode, where the sandbox excuses no change: it lets the project be written.
	planning bool
	// altersMemory is set if the call may change the memory.
	altersMemory bool
	// onlyChanges is set if nobody asks what the call may reveal.
	onlyChanges bool
}

// maxSteps bounds the commands and folder entries that one call makes icode look at.
const maxSteps = 100_000

func (p Policy) review() *review { return &review{Policy: p, places: p.locate(), budget: maxSteps} }

func (r *review) deny(format string, args ...any) {
	r.denied = cmp.Or(r.denied, fmt.Sprintf(format, args...))
}

func (r *review) flag(format string, args ...any) {
	r.sensitive = cmp.Or(r.sensitive, fmt.Sprintf(format, args...))
}

// change notes something that is not read-only.
func (r *review) change(n need) {
	r.changes = cmp.Or(r.changes, n.reason)
	r.needs = append(r.needs, n)
}

// doubt notes something that cannot be understood, and so no rule can allow.
func (r *review) doubt(format string, args ...any) {
	r.change(need{reason: fmt.Sprintf(format, args...)})
}

func (r *review) effect(call ports.CallInfo, effect ports.Effect) {
	before := len(r.needs)
	tool := exactly("tool: "+call.Tool, "the agent needs approval for "+call.Tool)
	switch {
	case effect.Kind == ports.EffectSession:
		// A job was approved when it began, and asking whether to ask helps nobody.
		if call.Kind != ports.KindShell && call.Kind != ports.KindAskUser {
			r.needs = append(r.needs, tool)
		}
	case effect.Kind == ports.EffectRead:
		r.touch(effect.Target, reading)
		r.needs = append(r.needs, tool)
	case effect.Kind == ports.EffectWrite:
		r.write(effect.Target)
	case effect.Kind == ports.EffectNetwork:
		r.network(call.Kind, effect.Target, tool)
	case effect.Kind == ports.EffectLater:
		tool.reason = "it changes what this session does later"
		r.change(tool)
	case effect.Target == "":
		tool.reason = call.Tool + " does not say what it changes"
		r.change(tool)
	default:
		r.commandLine(call, effect)
	}
	heldBack := (r.planning || r.Visiting) && r.changes != ""
	if effect.Confined && !heldBack && len(r.needs) > before {
		r.needs, r.excuse = r.needs[:before], "it runs in the sandbox"
	}
}

func (r *review) write(path string) {
	real := r.touch(path, writing)
	n := exactly("write: "+filepath.ToSlash(real), "it writes "+r.name(real))
	r.changes = cmp.Or(r.changes, n.reason)
	switch folder := r.folderOf(real); {
	case r.Visiting:
		n.reason += ", for an agent of another project"
	case folder != "" && r.repositoryOf(folder) != "":
		r.excuse = "it writes inside the repository"
		return
	case folder != "" && !ports.Within(folder, r.userHome):
		n.rule = "write: " + filepath.ToSlash(folder) + "/**"
		n.reason += ", in a folder that is not in a Git repository"
	default:
		n.reason += ", outside the repository"
	}
	r.needs = append(r.needs, n)
}

func (r *review) network(kind ports.ToolKind, address string, n need) {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		origin := u.Scheme + "://" + u.Host
		rule := "network: "
		if kind == ports.KindWebSearch { // leave to search at a site is no leave to fetch from it
			rule = "search: "
		}
		n = exactly(rule+origin, "it contacts "+origin)
	}
	if isWeb(kind) {
		r.needs = append(r.needs, n)
	} else {
		r.change(n)
	}
}

// Withheld returns the test for the files that a search below root must pass
// over, or nil if there are none. A sensitive root has been approved by then.
func (p Policy) Withheld(root string, mode ports.ApprovalMode) func(path string) bool {
	if mode == ports.ModeBypass && len(p.DenyPaths) == 0 {
		return nil
	}
	r := p.review()
	realRoot := r.touch(root, reading)
	secrets := mode != ports.ModeBypass && r.sensitive == ""
	hidden := func(path string) bool { return r.denyRule(path) != "" || (secrets && r.holdsSecrets(path)) }
	return func(path string) bool {
		return hidden(path) || (realRoot != root && hidden(filepath.Join(realRoot, path[len(root):])))
	}
}
