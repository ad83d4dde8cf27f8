package fakemodel

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Habit is how one real service refuses requests that others take, in about its words. It returns
// nil for a request that it takes. A client cannot know of it beforehand, so the refusal is no fault.
type Habit func(Request) Step

// Adopt gives the server habits. A request that one refuses uses up no step.
func (s *Server) Adopt(habits ...Habit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.habits = append(s.habits, habits...)
}

func refuseIf(refused bool, status int, format string, args ...any) Step {
	if !refused {
		return nil
	}
	return Fail(status, "invalid_request_error", fmt.Sprintf(format, args...))
}

func (r Request) fields() object {
	body, _ := decodeObject(r.Body) // check has read it
	return body
}

// RefuseField refuses a request that has a field, at any depth, with these words.
func RefuseField(field, message string) Habit {
	return func(r Request) Step {
		return refuseIf(bytes.Contains(r.Body, []byte(`"`+field+`":`)), http.StatusBadRequest, "%s", message)
	}
}

// CapOutput refuses a cap on the reply above a limit. The message is a format for the cap and the limit.
func CapOutput(limit, status int, message string) Habit {
	return func(r Request) Step {
		body := r.fields()
		asked := int(
			max(body.number("max_tokens"), body.number("max_completion_tokens"), body.number("max_output_tokens")),
		)
		return refuseIf(asked > limit, status, message, asked, limit)
	}
}

// LimitBytes refuses a request above a size.
func LimitBytes(limit int) Habit {
	return func(r Request) Step {
		return refuseIf(len(r.Body) > limit, http.StatusRequestEntityTooLarge, "Request exceeds the maximum size")
	}
}

// LimitImages refuses more images than a number, as vLLM does.
func LimitImages(limit int) Habit {
	return func(r Request) Step {
		return refuseIf(
			r.Images() > limit,
			http.StatusBadRequest,
			"At most %d image(s) may be provided in one prompt.",
			limit,
		)
	}
}

// Images counts the images of a request.
func (r Request) Images() (count int) {
	for _, message := range r.Messages {
		count += len(message.Images)
	}
	return count
}

// Mistral refuses OpenAI's name for the cap, a user message after a result, and most call ids.
func Mistral(r Request) Step {
	if r.fields().has("max_completion_tokens") {
		return Reply(Status(http.StatusUnprocessableEntity), Raw(`{"object":"error","message":{"detail":[{
			"type":"extra_forbidden","loc":["body","max_completion_tokens"],"msg":"Extra inputs are not permitted"}]}}`))
	}
	for i, message := range r.Messages {
		if i > 0 && message.Role == User && r.Messages[i-1].Role == Tool {
			return Fail(
				http.StatusBadRequest,
				"invalid_request_message_order",
				"Unexpected role 'user' after role 'tool'",
			)
		}
		if id := message.CallID; id != "" && (len(id) != 9 || strings.ContainsAny(id, "_-")) {
			return refuseIf(
				true,
				http.StatusBadRequest,
				"Tool call id was %s but must be a-z, A-Z, 0-9, with a length of 9.",
				id,
			)
		}
	}
	return nil
}

// StrictTemplate is a local server whose chat template has no system role, and wants the others to alternate.
func StrictTemplate(r Request) Step {
	if r.System != "" {
		return Fail(http.StatusInternalServerError, "server_error", "System role not supported")
	}
	for i, message := range r.Messages[1:] {
		if message.Role == r.Messages[i].Role && message.Role != Tool {
			return Fail(
				http.StatusInternalServerError,
				"server_error",
				"Conversation roles must alternate user/assistant/user/...",
			)
		}
	}
	return nil
}

// ReasoningGPT takes tools in Chat Completions only while it does not reason.
func ReasoningGPT(r Request) Step {
	return refuseIf(
		r.Format == Chat && len(r.Tools) > 0 && r.fields().text("reasoning_effort") != "none",
		http.StatusBadRequest,
		"Function tools with reasoning_effort are not supported for %s in /v1/chat/completions. "+
			"To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
		r.Model,
	)
}

// OnlyEfforts refuses any other effort, and lists these as OpenAI does.
func OnlyEfforts(efforts ...string) Habit {
	return func(r Request) Step {
		body := r.fields()
		asked := body.text(
			"reasoning_effort",
		) + body.child(
			"reasoning",
		).text(
			"effort",
		) + body.child(
			"output_config",
		).text(
			"effort",
		)
		return refuseIf(
			asked != "" && !slices.Contains(efforts, asked),
			http.StatusBadRequest,
			"Unsupported value: '%s' is not supported with this model. Supported values are: '%s'.",
			asked,
			strings.Join(efforts, "', '"),
		)
	}
}

// AlwaysThinks is Claude from Opus 5.5 on.
func AlwaysThinks(r Request) Step {
	return refuseIf(r.fields().child("thinking").text("type") == "disabled", http.StatusBadRequest,
		`"thinking.type.disabled" is not supported for this model. Thinking defaults to adaptive mode.`)
}
