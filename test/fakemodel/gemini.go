package fakemodel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// geminiDialect is Google's generateContent, which names the model and the method in the path.
type geminiDialect struct{}

const (
	geminiOptions = `cachedContent generationConfig labels safetySettings service_tier
		systemInstruction toolConfig tools`
	geminiGeneration = `candidateCount frequencyPenalty maxOutputTokens mediaResolution presencePenalty responseJsonSchema
		responseMimeType seed stopSequences temperature thinkingConfig topK topP`
	geminiKeywords = `$defs $ref additionalProperties anyOf default description enum items maxItems maxLength maximum
		minItems minLength minimum pattern prefixItems properties required title type uniqueItems`
	// foreignSignature is what Google tells clients to put on a call that Gemini did not write.
	foreignSignature = "skip_thought_signature_validator"
)

// readGeminiPath takes from the address what the other formats have in the body.
func (r *Request) readGeminiPath(sent *http.Request) {
	model, method, _ := strings.Cut(sent.PathValue("call"), ":")
	r.Stream = method == "streamGenerateContent" && sent.URL.Query().Get("alt") == "sse"
	if r.Stream || method == "generateContent" {
		r.Model = model
	}
}

func (geminiDialect) parse(r *Request, body object) error {
	generation := body.child("generationConfig")
	thinking := generation.child("thinkingConfig")
	switch {
	case r.Header.Get("X-Goog-Api-Key") == "" && r.Header.Get("Authorization") == "":
		return errors.New("method doesn't allow unregistered callers")
	case thinking.has("thinkingLevel") && (thinking.has("thinkingBudget") || strings.HasPrefix(r.Model, "gemini-2")):
		return errors.New("thinking level is not supported for this model, or beside a thinking budget")
	case thinking["includeThoughts"] == true && thinking["thinkingBudget"] == 0.0:
		return errors.New("thinking_config.include_thoughts is only enabled when thinking is enabled")
	}
	var system Message
	err := cmp.Or(
		body.shape("contents", geminiOptions),
		generation.shape("", geminiGeneration),
		thinking.shape("", "includeThoughts thinkingBudget thinkingLevel"),
		each("systemInstruction.parts", body.child("systemInstruction").list("parts"), system.addGeminiPart),
		each("tools", body.list("tools"), func(tool object) error {
			return each("functionDeclarations", tool.list("functionDeclarations"), r.addDeclaration)
		}),
		each("contents", body.list("contents"), r.addContent))
	r.System = system.Text
	return err
}

func (r *Request) addDeclaration(function object) error {
	if strings.IndexAny(function.text("name"), "-0123456789") == 0 {
		return errors.New("invalid function name: it must start with a letter or an underscore")
	}
	return cmp.Or(
		function.shape("name", "description parametersJsonSchema"),
		checkGeminiSchema(function.child("parametersJsonSchema")),
		r.addTool(function.text("name"), function.child("parametersJsonSchema")))
}

func checkGeminiSchema(schema object) error {
	if schema == nil {
		return nil
	}
	if schema.text("type") == "array" && !schema.has("items") {
		return errors.New("items: missing field")
	}
	below := slices.Concat(schema.list("anyOf"), schema.list("prefixItems"),
		[]object{schema.child("items"), schema.child("additionalProperties")})
	for _, members := range []object{schema.child("properties"), schema.child("$defs")} {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			below = append(below, members.child(name))
		}
	}
	return cmp.Or(schema.shape("", geminiKeywords), each("schema", below, checkGeminiSchema))
}

func (r *Request) addContent(content object) error {
	parts := content.list("parts")
	switch role := content.text("role"); {
	case len(parts) == 0:
		return errors.New("parts must not be empty")
	case role == "model" && (len(r.Messages) == 0 || r.Messages[len(r.Messages)-1].Role == Assistant):
		return errors.New("a model turn must come immediately after a user turn or a function response turn")
	case role == "model":
		return each("parts", parts, r.addModelPart)
	case role != "user":
		return errors.New("please use a valid role: user, model")
	case parts[0].has("functionResponse"):
		return r.addFunctionResponses(parts)
	}
	r.Messages = append(r.Messages, Message{Role: User})
	return each("parts", parts, func(part object) error {
		if part.has("text") && r.Messages[len(r.Messages)-1].Text != "" {
			r.Messages = append(r.Messages, Message{Role: User})
		}
		return r.Messages[len(r.Messages)-1].addGeminiPart(part)
	})
}

func (m *Message) addGeminiPart(part object) error {
	if image := part.child("inlineData"); image != nil {
		return cmp.Or(part.shape("inlineData", ""), m.addImage(image.text("mimeType"), image.text("data")))
	}
	return cmp.Or(part.shape("text", ""), m.addText(part.text("text")))
}

func (r *Request) addModelPart(part object) error {
	reply, signature := r.reply(), part.text("thoughtSignature")
	if signature != "" && signature != foreignSignature && signature != seal(r.Model, "thought") {
		return errors.New("corrupted thought signature")
	}
	switch call := part.child("functionCall"); {
	case call != nil && signature == "" && len(reply.Calls) == 0:
		return errors.New("function call is missing a thought_signature in functionCall parts")
	case call != nil:
		id := cmp.Or(call.text("id"), fmt.Sprint("unnamed_", len(r.Calls())))
		reply.Calls = append(reply.Calls, ToolCall{id, call.text("name"), encodeJSON(call["args"])})
		return cmp.Or(part.shape("functionCall", "thoughtSignature"), call.shape("name", "id args"))
	case part["thought"] == true, part.text("text") == "" && signature != "":
		reply.Reasoning = append(reply.Reasoning, part.text("text"))
		return part.shape("text", "thought thoughtSignature")
	}
	return cmp.Or(part.shape("text", "thoughtSignature"), reply.addText(part.text("text")))
}

// addFunctionResponses pairs results with calls by their order, as ids are optional.
func (r *Request) addFunctionResponses(parts []object) error {
	if len(r.Messages) == 0 || len(r.Messages[len(r.Messages)-1].Calls) != len(parts) {
		return errors.New("the number of function response parts must equal that of the function call parts before them")
	}
	calls := r.Messages[len(r.Messages)-1].Calls
	return each("parts", parts, func(part object) error {
		call, result := calls[0], part.child("functionResponse")
		calls = calls[1:]
		if result.text("name") != call.Name || cmp.Or(result.text("id"), call.ID) != call.ID {
			return fmt.Errorf("the function response does not answer the call %s", call.ID)
		}
		response := result.child("response")
		text := response.text("output") + response.text("error")
		r.Messages = append(r.Messages, Message{Role: Tool, CallID: call.ID, Text: text})
		return cmp.Or(part.shape("functionResponse", ""), result.shape("name response", "id"))
	})
}

func (geminiDialect) errorBody(kind, message string) object {
	return object{"error": object{"status": strings.ToUpper(kind), "message": message}}
}

func (geminiDialect) encoder(request Request, send sender) encoder {
	return &geminiEncoder{model: request.Model, send: send}
}

type geminiEncoder struct {
	model  string
	send   sender
	parts  []object
	called bool
}

func (e *geminiEncoder) chunk(parts ...object) object {
	return object{"modelVersion": e.model, "candidates": []object{{"content": object{"role": "model", "parts": parts}}}}
}

func (e *geminiEncoder) begin(summary) {}

func (e *geminiEncoder) write(b block) {
	part := object{"text": b.text}
	switch b.kind {
	case textBlock, thinkingBlock:
		part["thought"] = b.kind == thinkingBlock
		for _, piece := range pieces(b.text) {
			e.send("", e.chunk(object{"text": piece, "thought": part["thought"]}))
		}
		e.parts = append(e.parts, part)
		return
	case redactedBlock:
		part["thoughtSignature"] = seal(e.model, "thought")
	case callBlock:
		var args any = b.text // as a gateway passes on arguments that are no object
		if _, err := decodeObject([]byte(b.text)); err == nil {
			args = json.RawMessage(b.text)
		}
		part = object{"functionCall": object{"id": "call_" + b.id, "name": b.name, "args": args}}
		if !e.called {
			part["thoughtSignature"], e.called = seal(e.model, "thought"), true
		}
	}
	e.send("", e.chunk(part))
	e.parts = append(e.parts, part)
}

func (e *geminiEncoder) end(s summary) object {
	reason := "STOP"
	if s.outOfTokens {
		reason = "MAX_TOKENS"
	}
	finished := func(parts ...object) object {
		return object{
			"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": reason}},
			"usageMetadata": object{"promptTokenCount": s.input, "candidatesTokenCount": s.output},
		}
	}
	e.send("", finished(object{"text": ""}))
	return finished(e.parts...)
}

func (e *geminiEncoder) fail(kind, message string) {
	e.send("", geminiDialect{}.errorBody(kind, message))
}

func (s *Server) listGeminiModels(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	models := []object{{"name": "models/embedder", "supportedGenerationMethods": []string{"embedContent"}}}
	for _, id := range s.offered {
		models = append(models, object{"name": "models/" + id, "supportedGenerationMethods": []string{"generateContent"}})
	}
	_, _ = fmt.Fprint(w, encodeJSON(object{"models": models})) // the client may have gone
}
