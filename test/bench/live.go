package main

func liveFigures() []figure {
	fifty := benchmark{e2eChat, "FiftySessions", "49x"}
	return []figure{
		{label: "Peak memory", of: fifty.metric("memory", "peak-MB"), unit: "MB", target: 150},
		ms("From a key to its echo, in a chat", fifty.metric("echo", "ms"), 5),
		ms("From a key to its echo, on the dashboard", fifty.metric("dashboard echo", "ms"), 5),
		ms("From Enter on the dashboard to another session's chat", fifty.metric("switch", "ms"), 20),
	}
}
