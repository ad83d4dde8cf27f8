package ports

// The settings that let icode read the folders of other agents.
const (
	ReadClaude BoolKey = "other_agents.claude_enabled"
	ReadKiki   BoolKey = "other_agents.kiki_enabled"
)

// OtherHomes is where other agents keep the user's files. One whose setting is
// off is empty, and its folders in a project are not read either.
type OtherHomes struct {
	Claude, Kiki string
}

// InstructionFiles is the instructions that lie in the folders of other agents, weakest first.
type InstructionFiles struct {
	User    []string
	Project []string // only the trusted ones
}

// ImportPlan is what importing the set-up of another agent would do. It holds no secret.
type ImportPlan struct {
	// Agent is the other agent's name, as its makers write it.
	Agent string
	Steps []ImportStep
	// Present counts what icode has already.
	Present int
	// Left names what cannot come over, and why.
	Left []string
}

// ImportStep is things of one kind, which the user takes or leaves together.
type ImportStep struct {
	// What names them, such as "MCP servers", and Where says where they will apply.
	What, Where string
	Lines       []string
}
