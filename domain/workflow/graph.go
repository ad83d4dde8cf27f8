// Package workflow holds the rules of workflows: which graphs are sound, what
// runs when, and which Python a file asks for.
package workflow

import (
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

// MaxNodes is the size of the largest graph.
const MaxNodes = 10_000

// Graph is a manifest that has been checked.
type Graph struct {
	nodes   map[string]*node
	order   []*node // as declared
	start   *node
	outputs []*node
}

type node struct {
	ports.GraphNode
	in, out []*edge // as declared
	loop    *node   // the one that it is in
	// These are set for a loop.
	body        []*node
	entry, exit *node
}

type edge struct {
	from, to    *node
	conditional bool
	slot        int // its place among the edges into to
}

// NewGraph checks a manifest. It fails with a *ports.WorkflowFault.
func NewGraph(manifest ports.Manifest) (*Graph, error) {
	switch {
	case manifest.Version != 1:
		return nil, invalid("", "the manifest has version %d, and icode reads version 1", manifest.Version)
	case len(manifest.Nodes) > MaxNodes:
		return nil, invalid("", "the graph has %d nodes, and the limit is %d", len(manifest.Nodes), MaxNodes)
	}
	g := &Graph{nodes: make(map[string]*node, len(manifest.Nodes))}
	for _, check := range []func(ports.Manifest) error{g.addNodes, g.addLoops, g.addEdges, g.addEnds, g.checkFlow} {
		if err := check(manifest); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func invalid(node, format string, args ...any) error {
	return &ports.WorkflowFault{Code: "manifest_invalid", Node: node, Message: fmt.Sprintf(format, args...)}
}

func (g *Graph) addNodes(manifest ports.Manifest) error {
	for _, declared := range manifest.Nodes {
		switch id := declared.ID; {
		case id == "" || g.nodes[id] != nil:
			return invalid(id, "the name %q is empty or used twice", id)
		case !complete(declared):
			return invalid(id, "the node %q lacks what a node of the kind %q needs", id, declared.Kind)
		case declared.Retry.MaxAttempts < 1 || declared.Retry.Backoff < 0 || declared.Timeout < 0:
			return invalid(id, "the node %q has no attempt, or a negative time", id)
		}
		n := &node{GraphNode: declared}
		g.nodes[n.ID], g.order = n, append(g.order, n)
	}
	return nil
}

func complete(n ports.GraphNode) bool {
	switch n.Kind {
	case ports.PythonNode:
		return n.Function != nil
	case ports.AgentNode:
		return n.Agent != nil
	case ports.LoopNode:
		return n.Loop != nil && n.Loop.MaxIterations > 0
	default:
		return n.Kind == ports.JoinNode
	}
}

func (g *Graph) addLoops(ports.Manifest) error {
	for _, n := range g.order {
		if n.Parent == "" {
			continue
		}
		n.loop = g.nodes[n.Parent]
		if n.loop == nil || n.loop.Kind != ports.LoopNode || n.Kind == ports.LoopNode {
			return invalid(n.ID, "the node %q cannot be inside %q; only a loop has a body, and loops do not nest",
				n.ID, n.Parent)
		}
		n.loop.body = append(n.loop.body, n)
	}
	for _, n := range g.order {
		if n.Kind != ports.LoopNode {
			continue
		}
		n.entry, n.exit = g.nodes[n.Loop.Entry], g.nodes[n.Loop.Exit]
		if !slices.Contains(n.body, n.entry) || !slices.Contains(n.body, n.exit) {
			return invalid(n.ID, "the entry and the exit of the loop %q must be nodes of its body", n.ID)
		}
	}
	return nil
}

func (g *Graph) addEdges(manifest ports.Manifest) error {
	joined := map[[2]*node]bool{}
	for _, declared := range manifest.Edges {
		from, to, id := g.nodes[declared.From], g.nodes[declared.To], declared.From+"->"+declared.To
		switch {
		case from == nil || to == nil:
			return invalid("", "the edge %s names a node that does not exist", id)
		case from.loop != to.loop:
			return invalid(to.ID, "the edge %s crosses the boundary of a loop", id)
		case joined[[2]*node{from, to}]:
			return invalid(to.ID, "the edge %s is declared twice", id)
		}
		joined[[2]*node{from, to}] = true
		e := &edge{from: from, to: to, conditional: declared.Conditional, slot: len(to.in)}
		from.out, to.in = append(from.out, e), append(to.in, e)
	}
	return nil
}

func (g *Graph) addEnds(manifest ports.Manifest) error {
	g.start = g.nodes[manifest.Start]
	if g.start == nil || g.start.loop != nil {
		return invalid("", "the start must be a node outside any loop")
	}
	if len(manifest.Outputs) == 0 {
		return invalid("", "the workflow has no output")
	}
	listed := map[*node]bool{}
	for _, id := range manifest.Outputs {
		n := g.nodes[id]
		if n == nil || n.loop != nil || listed[n] {
			return invalid(id, "the output %q must be a node outside any loop, and be named once", id)
		}
		listed[n], g.outputs = true, append(g.outputs, n)
	}
	return nil
}

// checkFlow finds the nodes that could never run: those that nothing leads to, and those of a cycle.
func (g *Graph) checkFlow(ports.Manifest) error {
	for _, n := range g.order {
		first := g.start
		if n.loop != nil {
			first = n.loop.entry
		}
		if len(n.in) == 0 && n != first {
			return invalid(n.ID, "the node %q cannot be reached from %q", n.ID, first.ID)
		}
	}
	sorted := map[*node]bool{}
	for _, n := range g.sorted() {
		sorted[n] = true
	}
	for _, n := range g.order {
		if !sorted[n] {
			return invalid(n.ID, "the node %q lies on a cycle, or after one; use a loop to repeat work", n.ID)
		}
	}
	return nil
}

// sorted puts each node after those that lead to it, and leaves out those for which that is impossible.
func (g *Graph) sorted() (sorted []*node) {
	reached := map[*node]int{}
	for _, n := range g.order {
		if len(n.in) == 0 {
			sorted = append(sorted, n)
		}
	}
	for i := 0; i < len(sorted); i++ {
		for _, e := range sorted[i].out {
			reached[e.to]++
			if reached[e.to] == len(e.to.in) {
				sorted = append(sorted, e.to)
			}
		}
	}
	return sorted
}

// InOrder lists the nodes as the work flows, with each loop's body after the loop.
func (g *Graph) InOrder() (nodes []ports.GraphNode) {
	within := map[*node][]*node{}
	for _, n := range g.sorted() {
		within[n.loop] = append(within[n.loop], n)
	}
	for _, n := range within[nil] {
		nodes = append(nodes, n.GraphNode)
		for _, inner := range within[n] {
			nodes = append(nodes, inner.GraphNode)
		}
	}
	return nodes
}

// Shape is equal for two graphs if the steps done in one mean the same in the other. Functions,
// agents and limits may differ, so that a mistake can be mended before a run is resumed.
func (g *Graph) Shape() string {
	var shape strings.Builder
	fmt.Fprintf(&shape, "%q", g.start.ID)
	for _, n := range g.order {
		fmt.Fprintf(&shape, "\n%q %s %q", n.ID, n.Kind, n.Parent)
		for _, e := range n.in {
			fmt.Fprintf(&shape, " <%q %t", e.from.ID, e.conditional)
		}
		if n.Kind != ports.LoopNode {
			continue
		}
		fmt.Fprintf(&shape, " %q %q", n.entry.ID, n.exit.ID)
		if !n.failsAtLimit() { // what follows it may have run on the value of its last round
			fmt.Fprint(&shape, " ", n.Loop.MaxIterations)
		}
	}
	return shape.String()
}

func (n *node) failsAtLimit() bool { return n.Loop.OnExhausted == "fail" }

func (n *node) branches() bool {
	return slices.ContainsFunc(n.out, func(e *edge) bool { return e.conditional })
}

// ActivationID names a node's pass in a round, counted from 1.
func ActivationID(node string, round int) string { return fmt.Sprintf("%s@iter#%d", node, round) }
