package e2e

func MarkdownAgent(fields, body string) string { return "---\n" + fields + "\n---\n" + body + "\n" }
