package ports

// MeasureContext asks a session, at any time, for the Receipt's Context. It changes nothing.
type MeasureContext struct{}

func (MeasureContext) isCommand() {}

// ContextUse is what fills the model's window, in estimated tokens.
type ContextUse struct {
	// Parts leaves out those that are empty.
	Parts  []ContextPart
	Window int
	// Counted is the size of the latest exchange as the session knows it, or 0.
	Counted int
}

// Total is the sum of the parts.
func (u ContextUse) Total() (tokens int) {
	for _, part := range u.Parts {
		tokens += part.Tokens
	}
	return tokens
}

// ContextPart is one kind of content.
type ContextPart struct {
	Kind   ContextKind
	Tokens int
	// Largest names the files or tools that take most of it, the largest first.
	Largest []ContextShare
}

// ContextShare is what one file or tool takes.
type ContextShare struct {
	Name   string
	Tokens int
}

// ContextKind is a kind of content, by its name in English.
type ContextKind string

// The kinds of content.
const (
	ContextSystem       ContextKind = "System prompt"
	ContextInstructions ContextKind = "Instruction files"
	ContextTools        ContextKind = "Built-in tools"
	ContextMCP          ContextKind = "MCP tools"
	ContextNotices      ContextKind = "Skills, notices and summaries"
	ContextUser         ContextKind = "Your messages"
	ContextReplies      ContextKind = "Replies"
	ContextResults      ContextKind = "Tool results"
)

// ContextKinds lists the kinds in the order in which they are shown.
func ContextKinds() []ContextKind {
	return []ContextKind{
		ContextSystem, ContextInstructions, ContextTools, ContextMCP,
		ContextNotices, ContextUser, ContextReplies, ContextResults,
	}
}
