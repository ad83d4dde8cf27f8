package e2e

import ()

func MarkdownAgent(fields, body string) string { return "---\n" + fields + "\n---\n" + body + "\n" }
