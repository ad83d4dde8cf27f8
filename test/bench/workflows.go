package main

func workflowFigures() []figure {
	run := benchmark{"test/e2e/cli", "Workflow", "10x"}
	chain, fan := run.metric("chain/1000", "ms/node"), run.metric("fan/1000", "ms/node")
	return []figure{
		ms("A node in a chain of 1,000", chain, 2),
		{label: "That against one in a chain of 250", of: chain, over: run.metric("chain/250", "ms/node"), unit: "×", target: 1.25},
		ms("A node of 1,000 side by side", fan, 2),
		{label: "That against one of 250 side by side", of: fan, over: run.metric("fan/250", "ms/node"), unit: "×", target: 1.25},
	}
}
