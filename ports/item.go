package ports

import (
	"encoding/json"
	"strings"
	"time"
)

// Item is one completed, stored step of a conversation. Exactly one of its
// pointers is set.
type Item struct {
	Seq  int       `json:"seq"`  // position in the session, from 1
	Turn int       `json:"turn"` // from 1
	At   time.Time `json:"at"`

	User   *UserMessage `json:"user,omitempty"`
	Reply  *Reply       `json:"reply,omitempty"`
	Result *ToolResult  `json:"result,omitempty"`
	Notice *Notice      `json:"notice,omitempty"`
	// Ran is a command that no model called for: the user's own, or a check.
	Ran        *ToolResult `json:"ran,omitempty"`
	Compaction *Compaction `json:"compaction,omitempty"`
}

// Usage is what the model requests behind an item cost.
func (i Item) Usage() Usage {
	switch {
	case i.Reply != nil:
		return i.Reply.Usage
	case i.Compaction != nil:
		return i.Compaction.Usage
	case i.SubAgent() != nil:
		return i.SubAgent().Usage
	case i.Notice != nil:
		return i.Notice.Lost
	}
	return Usage{}
}

// SubAgent is the run of a sub-agent that an item reports on, or nil.
func (i Item) SubAgent() *AgentView {
	switch {
	case i.Result != nil:
		return i.Result.View.Agent
	case i.Notice != nil:
		return i.Notice.Agent
	}
	return nil
}

// Ended is the call that an item ends, the model's or the user's, or nil.
func (i Item) Ended() *ToolResult {
	if i.Ran != nil {
		return i.Ran
	}
	return i.Result
}

// Failure is the error with which an item ends a turn, or nil.
func (i Item) Failure() *Error {
	if i.Notice == nil {
		return nil
	}
	return i.Notice.Failure
}

// Damaged reports whether an item was lost in the store.
func (i Item) Damaged() bool {
	return i == Item{Seq: i.Seq, Turn: i.Turn, At: i.At}
}

// UserMessage is what a person, or a program in their place, asked.
type UserMessage struct {
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	// Injected marks text that was sent while the turn was running.
	Injected bool `json:"injected,omitempty"`
	// From names the sender, unless that is the user.
	From string `json:"from,omitempty"`
	// Envelope is set for a message from another agent.
	Envelope *Envelope `json:"envelope,omitempty"`
}

// Said is the text for people: without the words that tell the model whose it is.
func (m UserMessage) Said() string {
	_, said, marked := strings.Cut(m.Text, "\n\n")
	if m.From == "" || !marked {
		return m.Text
	}
	if m.From == FromSchedule { // its prompt stands between two lines of tags
		_, said, _ = strings.Cut(said, "\n")
		said = said[:max(0, strings.LastIndexByte(said, '\n'))]
	}
	return said
}

// Notice is a remark from icode to the model. Notices are appended, so that
// everything before them stays in the provider's prompt cache.
type Notice struct {
	Text string `json:"text,omitempty"`
	// Topic marks a standing fact, such as the list of skills, that holds until
	// the next notice on the topic. It is stored only when its text changes.
	Topic string `json:"topic,omitempty"`
	// Bare sends the text as if the user had written it.
	Bare bool `json:"bare,omitempty"`
	// Lasting marks instructions that compaction must keep.
	Lasting bool `json:"lasting,omitempty"`
	// FromOutside marks one that brings or announces text which neither the user nor the project wrote.
	FromOutside bool `json:"from_outside,omitempty"`
	// Omit names a kind of earlier content that a server refused, and that is
	// left out of requests from here on.
	Omit Omission `json:"omit,omitempty"`
	// Agent is the run that has ended, in the report of a sub-agent in the background.
	Agent *AgentView `json:"agent,omitempty"`
	// Failure is the error that ended a turn. It is for people, and comes with no Text.
	Failure *Error `json:"failure,omitempty"`
	// Lost is the usage of a reply that failed or was not used, and was charged for. It too comes with no Text.
	Lost Usage `json:"lost,omitzero"`
}

// Omission is a kind of content that a conversation can do without.
type Omission string

// The omissions.
const (
	OmitReasoning Omission = "reasoning"
	OmitImages    Omission = "images"
	OmitStructure Omission = "structure" // all but text; calls and results are retold in words
)

// Image is a PNG, JPEG, GIF or WebP picture.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Reply is one complete answer from a model.
type Reply struct {
	Parts  []Part     `json:"parts"`
	Stop   StopReason `json:"stop"`
	Origin Origin     `json:"origin"`
	Usage  Usage      `json:"usage"`
	// Warnings say how the request had to be changed before the server took it. They are not stored.
	Warnings []Warning `json:"-"`
}

// StopReason says why a model stopped writing.
type StopReason string

// The stop reasons.
const (
	StopDone        StopReason = "done"        // finished, with or without calls
	StopLength      StopReason = "length"      // cut at the output limit; its calls do not run
	StopPaused      StopReason = "paused"      // the provider wants the request sent again to go on
	StopInterrupted StopReason = "interrupted" // cancelled; only the text so far is kept
)

// Origin identifies who wrote a reply. Reasoning and opaque data go back only
// to the same origin.
type Origin struct {
	Format  WireFormat `json:"format"`
	BaseURL string     `json:"base_url"`
	ModelID string     `json:"model_id"`
}

// PartKind tells the parts of a message apart.
type PartKind string

// The part kinds.
const (
	PartText      PartKind = "text"
	PartReasoning PartKind = "reasoning" // Text may be empty when it is all Opaque
	PartCall      PartKind = "call"
	PartImage     PartKind = "image"
	PartOpaque    PartKind = "opaque" // a provider's own block, such as a search that it ran
)

// Part is one block of a message, in the order written.
type Part struct {
	Kind  PartKind  `json:"kind"`
	Text  string    `json:"text,omitempty"`
	Call  *ToolCall `json:"call,omitempty"`
	Image *Image    `json:"image,omitempty"`
	// Opaque is whatever the provider needs echoed with this part: a signature,
	// encrypted reasoning, the name of the field that it came in.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the text as the model wrote it, which need not be valid JSON.
	Arguments string `json:"arguments"`
	// OwnID is the id in the form that its model reads a tool's name from, such as
	// Kimi's functions.glob:0. Other providers refuse that form, so only that model is sent it.
	OwnID string `json:"own_id,omitempty"`
}

// Text joins the reply's visible text.
func (r *Reply) Text() string {
	var text strings.Builder
	for _, part := range r.Parts {
		if part.Kind == PartText {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// Calls lists the reply's tool calls in order.
func (r *Reply) Calls() []ToolCall {
	var calls []ToolCall
	for _, part := range r.Parts {
		if part.Kind == PartCall && part.Call != nil {
			calls = append(calls, *part.Call)
		}
	}
	return calls
}

// BytesPerToken is the rate at which text is estimated where nobody counted it.
const BytesPerToken = 4

// Usage counts tokens. Input includes the cached ones and Output the reasoning ones.
type Usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_tokens,omitempty"`
	CacheWrite int `json:"cache_write_tokens,omitempty"`
	Reasoning  int `json:"reasoning_tokens,omitempty"`
	// Cost is in US dollars, and zero where no price is known.
	Cost float64 `json:"cost_usd,omitempty"`
	// Estimated is set when a server reported nothing and icode guessed.
	Estimated bool `json:"estimated,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input:      u.Input + v.Input,
		Output:     u.Output + v.Output,
		CacheRead:  u.CacheRead + v.CacheRead,
		CacheWrite: u.CacheWrite + v.CacheWrite,
		Reasoning:  u.Reasoning + v.Reasoning,
		Cost:       u.Cost + v.Cost,
		Estimated:  u.Estimated || v.Estimated,
	}
}
