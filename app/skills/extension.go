package skills

import (
	"context"
	"reflect"
	"sync"

	"icode/app/tools/shell"
	"icode/domain/commands"
	"icode/domain/history"
	"icode/domain/skills"
	"icode/ports"
)

// contextShare is how many times the descriptions must fit in the model's context.
const contextShare = 8

// Host is the session as skills see it.
type Host interface {
	Emit(ports.Event)
	Items() []ports.Item
	RuntimeChanged()
}

// Deps is what an Extension is made from.
type Deps struct {
	Library *Library
	Host    Host
	// ContextTokens is the size of the model's context.
	ContextTokens int
	// Session fills the variables of instructions.
	Session commands.Session
	// Installed reports whether a program is on the PATH.
	Installed func(program string) bool
	// Shell knows where bash is.
	Shell ports.Shell
	// Plan runs a script as the shell tool runs a command.
	Plan func(shell.Program) ports.Plan
}

// Extension gives an agent its skills. It implements agent.Extension.
type Extension struct {
	deps Deps

	mu      sync.Mutex
	catalog skills.Catalog
	tools   []ports.Tool
	warned  map[ports.Warning]bool
	invoked sync.Map // the paths of the skills that the user has asked for
}

// New scans once, so that skills can be offered before the first message. It
// does not call the Host.
func New(deps Deps) *Extension {
	e := &Extension{deps: deps, warned: map[ports.Warning]bool{}}
	catalog, _ := deps.Library.Scan(context.Background()) // BeginTurn reports the warnings
	e.adopt(catalog)
	return e
}

// BeginTurn scans again, and tells the model which skills there are and which one a message invokes.
func (e *Extension) BeginTurn(ctx context.Context, message string) []ports.Notice {
	catalog, warnings := e.deps.Library.Scan(ctx)
	if ctx.Err() != nil {
		return nil
	}
	if e.adopt(catalog) {
		e.deps.Host.RuntimeChanged()
	}
	e.warn(warnings...)
	if len(catalog.Skills) == 0 {
		if history.Standing(e.deps.Host.Items(), skills.Topic) == "" {
			return nil
		}
		return []ports.Notice{{Topic: skills.Topic, Text: skills.NoneLeft}}
	}
	listing, shortened := catalog.Listing(e.deps.ContextTokens / contextShare * ports.BytesPerToken)
	if shortened {
		e.warn(ports.Warnf("skills_shortened", "The skills' descriptions would fill too much of the model's context, so it gets the longest cut short. Remove the skills that you do not use."))
	}
	notices := []ports.Notice{{Topic: skills.Topic, Text: listing}}
	if skill, invoked := catalog.Invoked(message); invoked {
		e.invoked.Store(skill.Path, true)
		notices = append(notices, skill.Invocation())
	}
	return notices
}

func (e *Extension) adopt(catalog skills.Catalog) (changed bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	changed, e.catalog = !reflect.DeepEqual(e.catalog, catalog), catalog
	// Tools cost nothing until there is a skill, and then stay, as the provider's cache needs.
	if e.tools == nil && len(catalog.Skills) > 0 {
		e.tools = []ports.Tool{e.loadTool(), e.resourceTool(), e.scriptTool()}
	}
	return changed
}

func (e *Extension) warn(warnings ...ports.Warning) {
	for _, warning := range warnings {
		e.mu.Lock()
		repeated := e.warned[warning]
		e.warned[warning] = true
		e.mu.Unlock()
		if !repeated {
			e.deps.Host.Emit(warning)
		}
	}
}

func (e *Extension) current() skills.Catalog {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.catalog
}

// Tools lists the skill tools, once there has been a skill.
func (e *Extension) Tools() []ports.Tool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.tools
}

// Describe adds the skills that are loaded and those that are not.
func (e *Extension) Describe(runtime *ports.Runtime) {
	catalog := e.current()
	for _, skill := range catalog.Skills {
		runtime.Skills = append(runtime.Skills, skill.SkillInfo)
	}
	runtime.Skipped = append(runtime.Skipped, catalog.Skipped...)
}

// Close has nothing to end: scripts belong to the shell tools.
func (e *Extension) Close() {}
