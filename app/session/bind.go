package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"icode/app/prompt"
	"icode/app/workspace"
	"icode/domain/persona"
	"icode/domain/profile"
	"icode/ports"
)

const instructionsTopic = "instructions"

// setup is what a session runs with, and what a Reconfigure replaces as a whole.
type setup struct {
	record    ports.SessionRecord
	binding   ports.Binding
	model     ports.ModelProfile
	notices   []ports.Notice // for the model, ahead of the next message
	workspace *workspace.Workspace
	config    ports.Config
	extraDirs []string
	node      *ports.NodeOptions // set for a workflow's agent
	// warnedOfChange is set once the user knows that the agent's file has changed.
	warnedOfChange bool
}

// binder works out a new setup from an old one and a change.
type binder struct {
	setup
	now      time.Time
	project  prompt.Project
	warnings []ports.Warning
	// agentWarnings is of the agent's file, which is read again when it changes.
	agentWarnings []ports.Warning
	// promptDue says that writePrompt is to make a new system prompt, which ends with memoryBlock.
	promptDue   bool
	memoryBlock string
}

func (v *Service) bind(ctx context.Context, old setup, change ports.Reconfigure) (*binder, error) {
	dir := cmp.Or(change.Dir, old.record.Dir)
	if info, err := v.Workspaces.Files.Stat(dir); err != nil || !info.IsDir() {
		if change.Dir == "" {
			return nil, ports.Errorf(ports.CodeSessionDirMissing,
				"The session's working directory no longer exists: %s. Continue it in another one with -C.", dir)
		}
		return nil, ports.Errorf(ports.CodeWorkingDirMissing, "Working directory does not exist: %s", dir)
	}
	old.binding.AgentFile = cmp.Or(change.AgentFile, old.binding.AgentFile)
	b := &binder{setup: old, now: v.Workspaces.Clock.Now()}
	b.config, b.warnedOfChange = v.Workspaces.Config(dir, old.binding.AgentFile), false
	if err := b.config.CheckGuards(); err != nil {
		return nil, err
	}
	if err := b.addDir(v.Workspaces.Files, dir, change.AddDir); err != nil {
		return nil, err
	}
	b.notices = slices.Clone(b.notices)
	if b.record.Parent == "" { // a sub-agent's profile and model are its caller's choice
		if err := b.choose(change); err != nil {
			return nil, err
		}
	}
	if err := b.bindPrompting(v.position(b.record)); err != nil {
		return nil, err
	}
	v.bindProject(ctx, b, dir)
	b.record.Agent, b.record.Model, b.record.Dir = b.binding.Agent.Name, b.model.ID, dir
	return b, nil
}

func (b *binder) choose(change ports.Reconfigure) error {
	change, err := b.bindPersona(change)
	if err != nil {
		return err
	}
	if err := b.bindAgent(change); err != nil {
		return err
	}
	model, err := b.chooseModel(change.Model)
	if err != nil {
		return err
	}
	if err := b.chooseEffort(model, change.Effort); err != nil {
		return err
	}
	model, warnings := profile.BindMain(b.binding.Agent, model, b.effortFor(model), b.config)
	b.model, b.warnings = model, slices.Concat(b.warnings, model.Warnings, warnings)
	return nil
}

// chooseEffort carries an earlier choice over to another model, if that has it.
func (b *binder) chooseEffort(model ports.ModelProfile, choice string) error {
	if earlier, inherited := profile.InheritedEffort(choice); inherited {
		b.binding.Effort, choice = earlier, ""
	}
	effort, err := profile.ChooseEffort(model, cmp.Or(choice, b.binding.Effort, ports.DefaultEffort))
	if err != nil && choice != "" {
		return err
	}
	if err != nil {
		b.warn("effort_unsupported", "%s has no effort %s, so its default is used.", model.Name, b.binding.Effort)
	}
	b.binding.Effort = effort
	return nil
}

func (v *Service) bindProject(ctx context.Context, b *binder, dir string) {
	var warnings []ports.Warning
	files := v.Workspaces.Approval.Unasked(b.config.Settings(), dir)
	b.project, warnings = prompt.LoadProject(
		ctx, files, v.Workspaces.Machine, dir, b.config.OtherInstructions(), b.binding.Agent.Memory)
	b.project.ExtraDirs, b.warnings = b.extraDirs, append(b.warnings, warnings...)
	b.project.Plugins = b.config.Plugins()
	b.bindPrompt()
	b.bindMemory(v.brief(b, dir))
}

// bindAgent keeps the session's own copy of its agent, even if the file has
// changed or gone, unless another agent or a rebuild is asked for.
func (b *binder) bindAgent(change ports.Reconfigure) error {
	bound := b.binding.Agent
	selector := cmp.Or(change.Agent, bound.Name)
	onDisk, err := b.config.Agent(selector)
	if err == nil && b.node == nil && (onDisk.SubAgentOnly || onDisk.External) {
		err = ports.Errorf(ports.CodeAgentNotFound,
			"The agent %s works only as a sub-agent. Run `icode agents` and choose another.", onDisk.Name)
	}
	b.agentWarnings = onDisk.Warnings
	keep := bound.Name != "" && !change.Rebuild && (selector == bound.Name || onDisk.Name == bound.Name)
	switch {
	case !keep && err != nil:
		return err
	case !keep:
		b.binding.Agent, b.binding.System = onDisk, ""
	case err == nil && onDisk.Source != ports.SourceBuiltin && len(changedFields(onDisk, bound)) > 0:
		b.warnings, b.warnedOfChange = append(b.warnings, profileChanged(onDisk.Path)), true
	}
	return nil
}

// bindPrompt keeps the system prompt, and with it the provider's cache, for as
// long as the agent and the directory stay.
func (b *binder) bindPrompt() {
	moved := b.record.Dir != "" && b.record.Dir != b.project.Dir
	if moved {
		b.tell("The working directory has changed from " + b.record.Dir + " to " + b.project.Dir + ".")
		b.binding.GitState = ""
	}
	b.promptDue = moved || b.binding.System == ""
	if !b.promptDue && b.binding.InstructionsDigest != b.project.Digest() {
		b.notices = append(b.notices, ports.Notice{
			Topic: instructionsTopic,
			Text: "The project instructions have changed. These replace the earlier ones:\n" +
				cmp.Or(b.project.Instructions(), "(none)"),
		})
	}
	b.binding.InstructionsDigest = b.project.Digest()
}

// writePrompt completes a binding. It is left to the last because it waits for git.
func (b *binder) writePrompt(machine prompt.Machine) {
	if !b.promptDue {
		return
	}
	if b.binding.GitState == "" {
		b.binding.GitState = machine.DescribeRepository(b.project.Root)
	}
	b.project.GitState = b.binding.GitState
	system := persona.Prompt(b.binding.Persona, prompt.System(b.binding.Agent, b.binding.Prompting, machine, b.project, b.now))
	if b.node != nil && b.node.Instructions != "" {
		system += "\n\n" + b.node.Instructions
	}
	if b.memoryBlock != "" {
		system += "\n\n" + b.memoryBlock
	}
	b.binding.System, b.binding.Built = system, b.now
}

// chooseModel takes the first that there is of: a workflow node's model, the agent's own, the one
// asked for, the one that the user last picked for this session, the persona's,
// the agent's pin, the active one.
func (b *binder) chooseModel(selector string) (ports.ModelProfile, error) {
	if b.node != nil && b.node.Model != "" {
		return b.config.Model(b.node.Model)
	}
	if agent := b.binding.Agent; agent.Model != "" {
		profile, err := b.config.Model(agent.Model)
		if !isModelMissing(err) {
			b.binding.ModelChosen = false
			return profile, err
		}
		b.warn("model_missing",
			"The model profile %q of the agent %s no longer exists, so the binding is ignored.",
			agent.Model, agent.Name)
	}
	if selector != "" {
		b.binding.ModelChosen = true
		return b.config.Model(selector)
	}
	if b.binding.ModelChosen {
		profile, err := b.config.Model(b.record.Model)
		if !isModelMissing(err) {
			return profile, err
		}
		b.binding.ModelChosen = false
		b.warn("model_missing",
			"The session's model profile %q no longer exists, so the active one is used.", b.record.Model)
	}
	if profile, found, err := b.personaModel(); found {
		return profile, err
	}
	if agent := b.binding.Agent; agent.Pin.Alias != "" {
		profile, err := b.config.Model(agent.Pin.Alias)
		if !isModelMissing(err) {
			return profile, err
		}
		b.warn("model_missing", "The model %q of the agent %s is not found, so the active one is used.",
			agent.Pin.Alias, agent.Name)
	}
	return b.config.Model("")
}

func isModelMissing(err error) bool {
	return err != nil && ports.AsError(err).Code == ports.CodeModelNotFound
}

func (b *binder) tell(text string) { b.notices = append(b.notices, ports.Notice{Text: text}) }

func (b *binder) warn(code, format string, args ...any) {
	b.warnings = append(b.warnings, ports.Warnf(code, format, args...))
}
