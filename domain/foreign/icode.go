package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"icode/ports"
)

// icodeSchema is the latest version of session.json that is known.
const icodeSchema = 1

type icodeMeta struct {
	Schema         int    `json:"schema_version"`
	Kind           string `json:"kind"`
	ID             string `json:"session_id"`
	Created        string `json:"created_at"`
	Updated        string `json:"updated_at"`
	CustomTitle    string `json:"custom_title"`
	GeneratedTitle string `json:"generated_title"`
	Dir            string `json:"primary_cwd"`
	Model          string `json:"model_id"`
}

type icodeState struct {
	Messages []icodeMessage `json:"messages"`
	Blocks   []icodeBlock   `json:"compressed_msgs"`
}

// icodeBlock holds the messages that a summary stands for.
type icodeBlock struct {
	ID       string         `json:"compressed_context_id"`
	Messages []icodeMessage `json:"messages"`
	Summary  string         `json:"summary_text"`
}

type icodeMessage struct {
	Role     string         `json:"role"`
	Contents []icodeContent `json:"contents"`
	Marks    struct {
		Kind         string `json:"_chrys_kind"`
		Block        string `json:"_block_id"`
		Created      string `json:"_chrys_created_at"`
		Injected     bool   `json:"_injected"`
		Continuation bool   `json:"_continuation"`
		Group        struct {
			StandsFor []string `json:"_summary_of_group_ids"`
		} `json:"_group"`
	} `json:"additional_properties"`
}

type icodeContent struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	URI       string          `json:"uri"`
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Result    json.RawMessage `json:"result"`
	Items     json.RawMessage `json:"items"`
	Exception string          `json:"exception"`
	Marks     struct {
		Result struct {
			Failed, Errored bool
			ExitCode        int    `json:"shell_exit_code"`
			Cause           string `json:"tool_error_kind"`
		} `json:"_chrys_tool_result_metadata"`
	} `json:"additional_properties"`
}

// UnmarshalJSON also takes the bare strings of old files, some of which only describe a lost object.
func (c *icodeContent) UnmarshalJSON(data []byte) error {
	type fields icodeContent
	if data[0] != '"' {
		return json.Unmarshal(data, (*fields)(c))
	}
	err := json.Unmarshal(data, &c.Text)
	c.Type = "text"
	if strings.HasPrefix(c.Text, "Content(type=") {
		*c = icodeContent{Type: "unsaved"}
	}
	return err
}

// ReadICode reads iCode's session.json. The time at which it was saved serves if it names none.
func ReadICode(text string, saved time.Time) (Session, error) {
	var file struct {
		Meta  icodeMeta  `json:"meta"`
		State icodeState `json:"state"`
	}
	err := json.Unmarshal([]byte(text), &file)
	meta := file.Meta
	switch {
	case cmp.Or(meta.Kind, "chat") != "chat":
		return Session{}, Unwanted(fmt.Sprintf("it is of the kind %.40q, and only chats are imported", meta.Kind))
	case meta.Schema > icodeSchema:
		return Session{}, Unwanted(fmt.Sprintf("its schema_version is %d, and this icode reads up to %d",
			meta.Schema, icodeSchema))
	case err != nil:
		return Session{}, fmt.Errorf("it is damaged, or not an iCode session: %w", err)
	case meta.ID == "":
		return Session{}, errors.New("it has no meta.session_id, so it is not an iCode session")
	}
	reader := icodeReader{builder: newBuilder(), model: meta.Model, blocks: map[string]icodeBlock{}}
	for _, block := range file.State.Blocks {
		reader.blocks[block.ID] = block
	}
	reader.advance(meta.Created)
	reader.readLive(file.State.Messages)
	reader.advance(meta.Updated)
	title := cmp.Or(meta.CustomTitle, meta.GeneratedTitle)
	session := Session{Agent: ICode, ID: meta.ID, Dir: meta.Dir, Title: title, TitleChosen: meta.CustomTitle != ""}
	return reader.finish(session, cmp.Or(reader.now, saved))
}

// icodeReader turns messages into items, with the originals in the place of each summary.
type icodeReader struct {
	*builder
	model  string
	blocks map[string]icodeBlock // those not read yet
	bytes  int                   // of the contents so far
}

// readLive joins the summaries that a history starts with, since one of icode's replaces all before it.
func (r *icodeReader) readLive(messages []icodeMessage) {
	var summaries []string
	for ; len(messages) > 0 && messages[0].Marks.Kind == "summary"; messages = messages[1:] {
		block := r.blocks[messages[0].Marks.Block]
		summaries = append(summaries, cmp.Or(block.Summary, r.content(messages[0].Contents).text()))
		r.read(messages[0])
	}
	if len(summaries) > 0 {
		r.summary(strings.Join(summaries, "\n\n"), len(r.items), r.bytes/ports.BytesPerToken)
	}
	for _, message := range messages {
		r.read(message)
	}
}

func (r *icodeReader) read(message icodeMessage) {
	marks := message.Marks
	if marks.Kind == "summary" {
		r.unfold(message)
	}
	if marks.Kind != "" || marks.Continuation || len(marks.Group.StandsFor) > 0 {
		return
	}
	r.advance(marks.Created)
	var rest []icodeContent
	for _, part := range message.Contents {
		r.bytes += len(part.Text) + len(part.Arguments) + len(part.Result)
		switch {
		case part.Type == "function_result":
			r.readResult(part)
		case message.Role == "assistant":
			r.readReply(part)
		default:
			rest = append(rest, part)
		}
	}
	if said := r.content(rest); message.Role == "user" {
		r.prompt(said, marks.Injected)
	} else {
		r.notice(said.text())
	}
}

func (r *icodeReader) unfold(summary icodeMessage) {
	block, found := r.blocks[summary.Marks.Block]
	if !found {
		r.notice(r.content(summary.Contents).text())
		return
	}
	delete(r.blocks, block.ID)
	for _, message := range block.Messages {
		r.read(message)
	}
}

func (r *icodeReader) readReply(part icodeContent) {
	switch part.Type {
	case "text":
		r.say(ports.Part{Kind: ports.PartText, Text: part.Text}, r.model)
	case "text_reasoning":
		r.say(ports.Part{Kind: ports.PartReasoning, Text: part.Text}, r.model)
	case "function_call":
		r.call(part.CallID, part.Name, unquoted(part.Arguments), r.model)
	case "usage":
	default:
		r.lose(part.Type)
	}
}

// readResult prefers the items, which repeat the result's text and add its images.
func (r *icodeReader) readResult(part icodeContent) {
	var items []icodeContent
	if json.Unmarshal(part.Items, &items) != nil {
		items = nil
	}
	output := r.content(items)
	if output.text() == "" {
		output.texts = []string{cmp.Or(unquoted(part.Result), part.Exception)}
	}
	status := ports.CallOK
	switch ended := part.Marks.Result; {
	case ended.Cause == "approval_rejected":
		status = ports.CallDenied
	case part.Exception != "" || ended.Failed || ended.Errored || ended.ExitCode != 0:
		status = ports.CallFailed
	}
	r.result(part.CallID, output, status)
}

func (r *icodeReader) content(parts []icodeContent) (all content) {
	for _, part := range parts {
		header, data, _ := strings.Cut(part.URI, ";base64,")
		switch {
		case part.Type == "text":
			all.texts = append(all.texts, part.Text)
		case strings.HasPrefix(header, "data:image/"):
			r.addImage(&all, strings.TrimPrefix(header, "data:"), data)
		case part.Type == "uri" && !strings.HasPrefix(header, "data:"):
			all.texts = append(all.texts, part.URI)
		default:
			r.leaveOut(&all, part.Type)
		}
	}
	return all
}

// unquoted is the text of a JSON string, and any other value as it was written.
func unquoted(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
