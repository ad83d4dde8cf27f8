package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/domain/history"
	"icode/ports"
)

type extra = map[string]any

// atifTrajectory is a session in Harbor's Agent Trajectory Interchange Format.
type atifTrajectory struct {
	Schema    string           `json:"schema_version"`
	Session   string           `json:"session_id"`
	ID        string           `json:"trajectory_id"`
	Agent     atifAgent        `json:"agent"`
	Steps     []*atifStep      `json:"steps"`
	Totals    atifTotals       `json:"final_metrics"`
	SubAgents []atifTrajectory `json:"subagent_trajectories,omitempty"`
}

type atifAgent struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Model   string `json:"model_name,omitempty"`
	Extra   extra  `json:"extra"`
}

type atifStep struct {
	ID          int             `json:"step_id"`
	At          time.Time       `json:"timestamp"`
	Source      string          `json:"source"`
	Model       string          `json:"model_name,omitempty"`
	Message     any             `json:"message"` // a string, or parts
	Reasoning   string          `json:"reasoning_content,omitempty"`
	Calls       []atifCall      `json:"tool_calls,omitempty"`
	Observation atifObservation `json:"observation,omitzero"`
	Metrics     *atifMetrics    `json:"metrics,omitempty"`
	Extra       extra           `json:"extra"`
}

type atifCall struct {
	ID        string          `json:"tool_call_id"`
	Name      string          `json:"function_name"`
	Arguments json.RawMessage `json:"arguments"`
	Extra     extra           `json:"extra,omitempty"`
}

type atifObservation struct {
	Results []atifResult `json:"results"`
}

type atifResult struct {
	Call      string  `json:"source_call_id,omitempty"`
	Content   any     `json:"content"`
	SubAgents []extra `json:"subagent_trajectory_ref,omitempty"`
	Extra     extra   `json:"extra,omitempty"`
}

type atifMetrics struct {
	Prompt     int     `json:"prompt_tokens"`
	Completion int     `json:"completion_tokens"`
	Cached     int     `json:"cached_tokens"`
	Cost       float64 `json:"cost_usd,omitempty"`
	Extra      extra   `json:"extra,omitempty"`
}

type atifTotals struct {
	Prompt     int     `json:"total_prompt_tokens"`
	Completion int     `json:"total_completion_tokens"`
	Cached     int     `json:"total_cached_tokens"`
	Cost       float64 `json:"total_cost_usd,omitempty"`
	Steps      int     `json:"total_steps"`
	Extra      extra   `json:"extra,omitempty"`
}

// atifWriter converts sessions. The format keeps images in files of their own.
type atifWriter struct {
	version string
	// imageDir is their folder, beside the export. Without one they are left out.
	imageDir string
	// images has their content, by their paths from the export's folder.
	images map[string][]byte
}

// atifSession is one trajectory in the making.
type atifSession struct {
	*atifWriter
	atifTrajectory
	children map[string]bool
	// callers has the step that made each call which has no result yet.
	callers map[string]*atifStep
}

func (w *atifWriter) trajectory(tree ports.SessionTree) atifTrajectory {
	record := tree.Session
	s := atifSession{atifWriter: w, children: map[string]bool{}, callers: map[string]*atifStep{}}
	s.Schema, s.Session, s.ID = "ATIF-v1.7", record.ID, record.ID
	s.Agent = atifAgent{Name: "icode", Version: w.version, Extra: extra{"profile": record.Agent}}
	for _, child := range tree.SubAgents {
		s.children[child.Session.ID] = true
		s.SubAgents = append(s.SubAgents, w.trajectory(child))
	}
	for _, item := range tree.Items {
		s.item(item)
	}
	if len(s.Steps) == 0 { // the format wants at least one
		s.step(ports.Item{At: record.Created}, "system", "The session has no messages.")
	}
	u := record.Usage
	s.Totals = atifTotals{u.Input, u.Output, u.CacheRead, u.Cost, len(s.Steps), usageExtra(u)}
	return s.atifTrajectory
}

func (s *atifSession) step(item ports.Item, source string, message any) *atifStep {
	step := &atifStep{
		ID: len(s.Steps) + 1, At: item.At.UTC(), Source: source, Message: message, Extra: extra{"turn": item.Turn},
	}
	s.Steps = append(s.Steps, step)
	return step
}

func (step *atifStep) observe(result atifResult) {
	step.Observation.Results = append(step.Observation.Results, result)
}

func (s *atifSession) item(item ports.Item) {
	switch {
	case item.User != nil:
		step := s.step(item, "user", s.content(item.User.Text, item.User.Images))
		if item.User.From != "" {
			step.Extra["from"] = item.User.From
		}
	case item.Reply != nil:
		s.reply(item)
	case item.Result != nil && s.callers[item.Result.ID] != nil:
		result := s.result(item.Result)
		result.Call = item.Result.ID
		s.callers[result.Call].observe(result)
		delete(s.callers, result.Call)
	case item.Ended() != nil:
		s.command(item)
	case item.Compaction != nil:
		s.compaction(item)
	case item.Notice != nil:
		s.notice(item)
	default:
		s.step(item, "system", fmt.Sprintf("Item %d is damaged.", item.Seq))
	}
}

func (s *atifSession) reply(item ports.Item) {
	reply := item.Reply
	var reasoning []string
	var images []ports.Image
	for _, part := range reply.Parts {
		if part.Kind == ports.PartReasoning && part.Text != "" {
			reasoning = append(reasoning, part.Text)
		} else if part.Image != nil {
			images = append(images, *part.Image)
		}
	}
	step := s.step(item, "agent", s.content(reply.Text(), images))
	step.Model, step.Reasoning = reply.Origin.ModelID, strings.Join(reasoning, "\n\n")
	step.Metrics, step.Extra["stop"] = metrics(reply.Usage), reply.Stop
	s.Agent.Model = cmp.Or(s.Agent.Model, step.Model)
	for _, call := range reply.Calls() {
		arguments, isObject := history.Arguments(call)
		converted := atifCall{ID: call.ID, Name: call.Name, Arguments: arguments}
		if !isObject {
			converted.Arguments, converted.Extra = json.RawMessage("{}"), extra{"raw_arguments": call.Arguments}
		}
		step.Calls, s.callers[call.ID] = append(step.Calls, converted), step
	}
}

// command is a result that no call of the model's stands before: a check, or the user's own command.
func (s *atifSession) command(item ports.Item) {
	result, source := item.Ended(), "system"
	if item.Ran != nil && !item.IsCheck() {
		source = "user"
	}
	line := result.Title.Subject
	if result.View.Terminal != nil {
		line = result.View.Terminal.Command
	}
	step := s.step(item, source, line)
	step.Extra["tool"] = result.Tool
	step.observe(s.result(result))
}

func (s *atifSession) compaction(item ports.Item) {
	c := item.Compaction
	management := extra{"type": "compaction", "boundary": "replace"}
	message := "Earlier messages were replaced by a summary."
	if c.Kind == ports.CompactMasked {
		management, message = extra{"type": "pruning", "boundary": "truncate"}, "Old tool output was left out."
	}
	step := s.step(item, "system", message)
	step.Extra["context_management"], step.Extra["usage"] = management, c.Usage
	step.Extra["tokens_before"], step.Extra["tokens_after"] = c.TokensBefore, c.TokensAfter
	if c.Text != "" {
		step.observe(atifResult{Content: c.Text})
	}
}

func (s *atifSession) notice(item ports.Item) {
	switch notice := item.Notice; {
	case notice.Failure != nil:
		s.step(item, "system", notice.Failure.Message).Extra["error"] = notice.Failure.Code
	case notice.Lost != ports.Usage{}:
		step := s.step(item, "agent", "")
		step.Metrics, step.Extra["stop"] = metrics(notice.Lost), "failed"
	case notice.Agent != nil:
		report := atifResult{Content: notice.Agent.Answer, SubAgents: s.references(notice.Agent)}
		s.step(item, "system", notice.Text).observe(report)
	case notice.Text != "":
		s.step(item, "system", notice.Text)
	}
}

func (s *atifSession) result(result *ports.ToolResult) atifResult {
	return atifResult{
		Content: s.content(result.Text, result.Images), SubAgents: s.references(result.View.Agent),
		Extra: extra{"status": result.Status, "duration_ms": result.DurationMS},
	}
}

// references is empty for an external agent, which has no stored session.
func (s *atifSession) references(agent *ports.AgentView) []extra {
	if agent == nil || !s.children[agent.ID] {
		return nil
	}
	return []extra{{"trajectory_id": agent.ID, "session_id": agent.ID}}
}

func (w *atifWriter) content(text string, images []ports.Image) any {
	if len(images) == 0 {
		return text
	}
	parts := []extra{{"type": "text", "text": text}}
	for _, image := range images {
		extension := strings.TrimPrefix(image.MediaType, "image/")
		if w.imageDir == "" || !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, extension) {
			parts = append(parts, extra{"type": "text", "text": "[image]"})
			continue
		}
		digest := sha256.Sum256(image.Data)
		path := fmt.Sprintf("%s/%x.%s", w.imageDir, digest[:12], extension)
		w.images[path] = image.Data
		parts = append(parts, extra{"type": "image", "source": extra{"media_type": image.MediaType, "path": path}})
	}
	return parts
}

func metrics(u ports.Usage) *atifMetrics {
	return &atifMetrics{u.Input, u.Output, u.CacheRead, u.Cost, usageExtra(u)}
}

func usageExtra(u ports.Usage) extra {
	return extra{"cache_creation_input_tokens": u.CacheWrite, "reasoning_tokens": u.Reasoning, "estimated": u.Estimated}
}
