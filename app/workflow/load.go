package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"icode/domain/workflow"
	"icode/ports"
)

// loader takes a workflow from its source to a graph that can run, a stage at a time.
// A stage fails with a *ports.WorkflowFault.
type loader struct {
	*Service
	dir    string
	source ports.WorkflowSource

	metadata    metadata
	requirement workflow.Requirement
	python      ports.Interpreter
	worker      ports.Worker
	manifest    ports.Manifest
	sites       map[string]ports.CodeSite
	graph       *workflow.Graph
	agents      map[string]ports.AgentProfile // by node
}

// metadata is a file's PEP 723 block.
type metadata struct {
	Requires     string   `toml:"requires-python"`
	Dependencies []string `toml:"dependencies"`
	Tool         struct {
		Chrys struct {
			Python string `toml:"python"`
		} `toml:"chrys"`
	} `toml:"tool"`
}

func inTurn(stages ...func() error) error {
	for _, stage := range stages {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readMetadata() error {
	block, line, err := workflow.ScriptBlock(l.source.Text)
	if err == nil {
		err = toml.Unmarshal([]byte(block), &l.metadata)
	}
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := mistake.Position()
		line += row
	}
	if err == nil {
		l.requirement, err = workflow.ParseRequirement(l.metadata.Requires)
	}
	if err == nil && len(l.metadata.Dependencies) > 0 && l.metadata.Tool.Chrys.Python == "" {
		err = errors.New("icode installs no dependencies; name an environment that has them with [tool.chrys] python")
	}
	if err == nil {
		return nil
	}
	fault := ports.Faultf("metadata_invalid", "%v", err)
	fault.Line = line
	if lines := strings.Split(l.source.Text, "\n"); line <= len(lines) {
		fault.Text = strings.TrimSpace(lines[line-1])
	}
	return fault
}

func (l *loader) findPython() (err error) {
	path := l.metadata.Tool.Chrys.Python
	if below, inHome := strings.CutPrefix(path, "~/"); inHome {
		path = filepath.Join(l.Workspaces.Machine.UserHome, below)
	} else if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(l.source.Path), path)
	}
	l.python, err = l.Pythons.Find(path)
	return err
}

func (l *loader) startWorker(ctx context.Context) (err error) {
	if l.worker, err = l.Pythons.Start(ctx, l.python, l.dir); err != nil {
		return err
	}
	if !l.requirement.Allows(l.worker.Version()) {
		return ports.Faultf("environment_invalid",
			"it requires Python %s, and %s is %s; name another with [tool.chrys] python",
			l.metadata.Requires, l.python.Path, l.worker.Version())
	}
	return nil
}

func (l *loader) load(ctx context.Context) error {
	loaded, err := l.worker.Load(ctx, l.source)
	l.manifest, l.sites = loaded.Manifest, loaded.Sites
	return err
}

func (l *loader) checkGraph() (err error) {
	l.graph, err = workflow.NewGraph(l.manifest)
	return err
}

// bind finds each node's agent and model. Model is for the agents that have none.
func (l *loader) bind(config ports.Config, model string) (faults []error) {
	l.agents = map[string]ports.AgentProfile{}
	for _, node := range l.manifest.Nodes {
		if node.Kind != ports.AgentNode {
			continue
		}
		code := "agent_profile_missing"
		agent, err := config.Agent(node.Agent.Profile)
		if err == nil {
			code = "model_unresolvable"
			_, err = config.Model(cmp.Or(node.Agent.Model, agent.Model, agent.Pin.Alias, model))
		}
		if err != nil {
			fault := ports.Faultf(code, "the node %q cannot run: %v", node.ID, err)
			fault.Node, faults = node.ID, append(faults, fault)
		}
		l.agents[node.ID] = agent
	}
	return faults
}

// close ends the worker, if there is one.
func (l *loader) close() ports.WorkerOutput {
	if l.worker == nil {
		return ports.WorkerOutput{}
	}
	return l.worker.Close()
}

// locate gives a fault the place of its node, or else the entry.
func (l *loader) locate(fault *ports.WorkflowFault) *ports.WorkflowFault {
	if site, known := l.sites[fault.Node]; known && fault.File == "" {
		fault.CodeSite = site
	}
	fault.File = cmp.Or(fault.File, l.source.Path)
	return fault
}

// explain puts a fault into one line.
func explain(fault *ports.WorkflowFault) string {
	text := located(fault.File, fault.Line, fault.Message)
	if fault.Hint != "" {
		text += "; " + fault.Hint
	}
	return text
}

func located(file string, line int, message string) string {
	if line == 0 {
		return file + ": " + message
	}
	return fmt.Sprintf("%s:%d: %s", file, line, message)
}
