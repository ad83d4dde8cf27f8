// Package importer brings over from another agent what runs programs or grants rights: MCP
// servers, hooks, plugins and permission rules. It only reads that agent's files.
package importer

import (
	"context"
	"fmt"

	"icode/app/approval"
	"icode/app/config"
	"icode/app/mcp"
	"icode/app/plugins"
	"icode/app/preferences"
	"icode/domain/secrets"
	"icode/ports"
)

// Importer imports the user's own set-up, and that of one project if it is trusted.
type Importer struct {
	Config   *config.Config
	Settings preferences.Editor
	Servers  mcp.Manager
	Approval approval.Deps
	Plugins  plugins.Installer
	// Masker knows the user's credentials.
	Masker secrets.Masker
}

// source is an agent that can be imported from.
type source struct {
	id, name string
	read     func(*reader)
}

func sources() []source {
	return []source{
		{"claude", "Claude Code", (*reader).claude},
		{"codex", "Codex", (*reader).codex},
		{"opencode", "opencode", (*reader).opencode},
	}
}

// Agents lists what Plan accepts.
func Agents() (ids []string) {
	for _, s := range sources() {
		ids = append(ids, s.id)
	}
	return ids
}

// Plan is what an import would do.
type Plan struct {
	ports.ImportPlan
	apply []func(context.Context) error // one for each step
}

// Apply carries out one of the steps.
func (p Plan) Apply(ctx context.Context, step int) error { return p.apply[step](ctx) }

// Plan reads an agent's files and changes nothing. One that cannot be read is an
// error, since it may hold a limit on what the others allow.
func (i Importer) Plan(ctx context.Context, agent string) (Plan, error) {
	for _, s := range sources() {
		if s.id != agent {
			continue
		}
		r := newReader(ctx, i.Config)
		s.read(r)
		if r.err != nil {
			return Plan{}, ports.Errorf(ports.CodeInvalidInput, "Nothing can be imported from %s: %w", s.name, r.err)
		}
		p := planner{Importer: i, redactor: newRedactor(), found: r.setup, id: s.id}
		p.plan.Agent = s.name
		err := p.all(ctx)
		return p.plan, err
	}
	return Plan{}, ports.Errorf(ports.CodeInvalidInput, "icode cannot import from %.40q.", agent)
}

// planner compares another agent's set-up with icode's.
type planner struct {
	Importer
	redactor
	found setup
	id    string
	plan  Plan
}

// all puts the limits first, so that an import which stops halfway has granted nothing without them.
func (p *planner) all(ctx context.Context) error {
	for _, line := range p.found.left {
		p.leave("%s", line)
	}
	p.denials()
	if err := p.allowances(ctx); err != nil {
		return err
	}
	for _, scope := range p.found.scopes {
		p.hooks(scope)
	}
	p.servers(ctx)
	p.installed()
	p.copies()
	return nil
}

func (p *planner) step(what, where string, lines []string, apply func(context.Context) error) {
	if len(lines) == 0 {
		return
	}
	step := ports.ImportStep{What: what, Where: where}
	for _, line := range lines {
		step.Lines = append(step.Lines, p.redact(p.Masker.Text(line)))
	}
	p.plan.Steps, p.plan.apply = append(p.plan.Steps, step), append(p.plan.apply, apply)
}

func (p *planner) leave(format string, args ...any) {
	p.plan.Left = append(p.plan.Left, p.redact(p.Masker.Text(fmt.Sprintf(format, args...))))
}

const everywhere = "in every project"
