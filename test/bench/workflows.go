package main

func workflowFigures() []figure {
	node := func(graph string) reading {
		return benchmark{"test/e2e/cli", "Workflow", "10x"}.metric(graph, "ms/node")
	}
	growth := func(shape string) figure {
		return figure{
			label: "That against one of 250", of: node(shape + "/1000"), over: node(shape + "/250"),
			unit: "×", target: 1.25,
		}
	}
	return []figure{
		ms("A node in a chain of 1,000", node("chain/1000"), 2), growth("chain"),
		ms("A node of 1,000 side by side", node("fan/1000"), 2), growth("fan"),
	}
}
