package ports

// PreviewPrompt asks a session, at any time, for the Receipt's Preview. It changes nothing.
type PreviewPrompt struct{}

func (PreviewPrompt) isCommand() {}

// PromptPreview keeps apart what a session is bound to, what has changed on disk
// since, and what the model was last sent.
type PromptPreview struct {
	// Session is empty if there is none, and the rest is what a new one would be bound to.
	Session string       `json:"session_id,omitempty"`
	Agent   AgentProfile `json:"agent"`
	System  string       `json:"system"`

	// Changes says, a sentence each, what a rebuild would take up.
	Changes []string `json:"changes"`
	// Diff leads from System to the prompt after a rebuild.
	Diff string `json:"diff,omitempty"`

	// Last is nil before the first request.
	Last *SentRequest `json:"last_request"`
}

// SentRequest is what a request held beside the conversation.
type SentRequest struct {
	Model  string   `json:"model"` // the profile's id
	System string   `json:"system"`
	Tools  []string `json:"tools"`
}
