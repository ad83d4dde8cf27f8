package workflow_test

import (
	"strings"
	"testing"

	"icode/domain/workflow"
	"icode/ports"
)

func function(id string) ports.GraphNode {
	return ports.GraphNode{
		ID: id, Kind: ports.PythonNode, Function: &ports.NodeFunction{}, Retry: ports.NodeRetry{MaxAttempts: 1},
	}
}

func chain(ids ...string) ports.Manifest {
	m := ports.Manifest{Version: 1, Start: ids[0], Outputs: ids[len(ids)-1:]}
	for i, id := range ids {
		m.Nodes = append(m.Nodes, function(id))
		if i > 0 {
			m.Edges = append(m.Edges, ports.GraphEdge{From: ids[i-1], To: id})
		}
	}
	return m
}

// looped is a -> b -> c, where b is a loop around x.
func looped() ports.Manifest {
	m := chain("a", "b", "c")
	m.Nodes[1].Kind, m.Nodes[1].Loop = ports.LoopNode, &ports.NodeLoop{Entry: "x", Exit: "x", MaxIterations: 2}
	m.Nodes = append(m.Nodes, function("x"))
	m.Nodes[3].Parent = "b"
	return m
}

func mustGraph(t *testing.T, m ports.Manifest) *workflow.Graph {
	t.Helper()
	graph, err := workflow.NewGraph(m)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func TestUnsoundGraphsAreRefused(t *testing.T) {
	edge := func(from, to string) func(*ports.Manifest) {
		return func(m *ports.Manifest) { m.Edges = append(m.Edges, ports.GraphEdge{From: from, To: to}) }
	}
	for want, spoil := range map[string]func(*ports.Manifest){
		"version 2":          func(m *ports.Manifest) { m.Version = 2 },
		"limit is 10000":     func(m *ports.Manifest) { m.Nodes = make([]ports.GraphNode, workflow.MaxNodes+1) },
		"used twice":         func(m *ports.Manifest) { m.Nodes[2].ID = "a" },
		"lacks":              func(m *ports.Manifest) { m.Nodes[0].Kind = ports.AgentNode },
		"no attempt":         func(m *ports.Manifest) { m.Nodes[0].Retry.MaxAttempts = 0 },
		"do not nest":        func(m *ports.Manifest) { m.Nodes[1].Parent = "b" },
		"nodes of its body":  func(m *ports.Manifest) { m.Nodes[1].Loop.Exit = "c" },
		"the start":          func(m *ports.Manifest) { m.Start = "x" },
		"no output":          func(m *ports.Manifest) { m.Outputs = nil },
		"named once":         func(m *ports.Manifest) { m.Outputs = []string{"a", "a"} },
		`"c" cannot be reac`: func(m *ports.Manifest) { m.Edges = m.Edges[:1] },
		"does not exist":     edge("a", "z"),
		"crosses":            edge("a", "x"),
		"declared twice":     edge("a", "b"),
		`"a" lies on a cycl`: edge("c", "a"),
		`"x" lies on a cycl`: edge("x", "x"),
	} {
		m := looped()
		spoil(&m)
		if _, err := workflow.NewGraph(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAShapeChangesOnlyWithWhatStoredStepsRestOn(t *testing.T) {
	shape := func(exhausted string, change func(*ports.Manifest)) string {
		m := looped()
		m.Nodes[1].Loop.OnExhausted = exhausted
		change(&m)
		return mustGraph(t, m).Shape()
	}
	longer := func(m *ports.Manifest) { m.Nodes[1].Loop.MaxIterations++ }
	for i, c := range []struct {
		exhausted string
		change    func(*ports.Manifest)
		same      bool
	}{
		{"fail", longer, true},
		{"continue", longer, false},
		{"fail", func(m *ports.Manifest) { m.Title, m.Nodes[0].Timeout = "Other", 9 }, true},
		{"fail", func(m *ports.Manifest) { m.Edges[0].Conditional = true }, false},
		{"fail", func(m *ports.Manifest) { m.Edges[1].From = "a" }, false},
	} {
		if same := shape(c.exhausted, c.change) == shape(c.exhausted, func(*ports.Manifest) {}); same != c.same {
			t.Errorf("case %d: same is %t", i, same)
		}
	}
}
