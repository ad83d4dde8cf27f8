package provider_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"icode/adapters/provider"
	"icode/ports"
)

// picky serves a model that refuses, with a 400 and these words, the requests that match a pattern.
type picky struct {
	profile  ports.ModelProfile
	refusals atomic.Int32
	taken    atomic.Value // the last body that was
}

func servePicky(t *testing.T, format ports.WireFormat, pattern, words string) *picky {
	server, refused := &picky{}, regexp.MustCompile(pattern)
	server.profile = serve(t, format, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if refused.Match(body) {
			server.refusals.Add(1)
			answer(http.StatusBadRequest, words)(w, r)
			return
		}
		server.taken.Store(string(body))
		answer(http.StatusOK, stream(saying(format, "ok")...))(w, r)
	})
	server.profile.MaxContextTokens, server.profile.MaxOutputTokens, server.profile.Tuning.Effort = 200_000, 32_000, "high"
	return server
}

func TestRefusalsAreMendedOnce(t *testing.T) {
	const chat, responses, messages = ports.FormatChat, ports.FormatResponses, ports.FormatMessages
	for _, c := range []struct {
		format               ports.WireFormat
		refused, words, want string
	}{
		{chat, `:32000`, `max_tokens is too large: 32000. This model supports at most 16384 completion tokens.`, `:16384`},
		{chat, `:32000`, `Invalid max_tokens value, the valid range of max_tokens is [1, 8192]`, `:8192`},
		{chat, `:32000`, `{"error":{"code":"1210","message":"max_tokens must be in [1,1100]"}}`, `:1100`},
		{chat, `:32000`, `maxOutputTokens value of 32000 but the range is from 1 (inclusive) to 8193 (exclusive)`, `:8192`},
		{chat, `"max_tokens"`, `Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.`, `"max_completion_tokens"`},
		{chat, `reasoning_effort`, `Model m does not support parameter reasoningEffort.`, `"stream":true`},
		{chat, `reasoning_effort`, `"m" does not support thinking`, `"stream":true`},
		{chat, `"high"`, `reasoning_effort must be one of none or medium`, `"reasoning_effort":"medium"`},
		{messages, `"high"`, `No effort level 'high'. Supported levels: low, max, medium.`, `"effort":"max"`},
		{chat, `"stream":true`, `Your organization must be verified to stream this model.`, `"reasoning_effort":"high","tools"`},
		{chat, `reasoning_content`, `messages.1.assistant.reasoning_content: Extra inputs are not permitted`, `"tool_calls"`},
		{chat, `"content":null,"tool_calls"`, `reasoning_content is missing in assistant tool call message`, `"reasoning_content":""`},
		{chat, `"arguments":"{}"}}`, `Function call is missing a thought_signature`, `skip_thought_signature`},
		{chat, `image_url`, `image input is not supported`, `An image was left out`},
		{chat, `image_url.*base64.*base64`, `At most 1 image(s) may be provided in one prompt.`, `base64`},
		{responses, `"include"`, `Encrypted content is not supported with this model.`, `"effort":"high"`},
		{responses, `prompt_cache_key`, `Unknown parameter: 'prompt_cache_key'.`, `"include"`},
		{responses, `max_output_tokens`, `Unsupported parameter: max_output_tokens`, `"store":false`},
		{messages, `cache_control`, `system.0.cache_control: Extra inputs are not permitted`, `"adaptive"`},
		{messages, `adaptive`, `adaptive thinking is not supported on this model`, `"budget_tokens":16384`},
		{messages, `output_config`, `This model does not support the effort parameter.`, `"adaptive"`},
	} {
		t.Run(c.words, func(t *testing.T) {
			server, request := servePicky(t, c.format, c.refused, c.words), conversation()
			request.SessionID = "s1"
			if c.refused == "reasoning_content" {
				thought := ports.Part{
					Kind:   ports.PartReasoning,
					Text:   "hm",
					Opaque: []byte(`{"field":"reasoning_content"}`),
				}
				request.Messages[1].Parts = append(request.Messages[1].Parts, thought)
			}
			model := connect(t, server.profile)
			for range 2 {
				if _, err := model.Generate(t.Context(), request, nil); err != nil {
					t.Fatal(err)
				}
			}
			if taken := server.taken.Load().(string); server.refusals.Load() != 1 || !strings.Contains(taken, c.want) {
				t.Errorf("%d refusals, and then %s", server.refusals.Load(), taken)
			}
		})
	}
}

func TestWhatCannotBeMendedFailsAtOnce(t *testing.T) {
	for _, words := range []string{
		"Unknown parameter: 'store'.", "Unknown parameter: 'temperature'.", "max_tokens is odd", "You uploaded an unsupported image.",
		"This model does not support effort level 'xhigh'. Supported levels: high, low, max, medium.",
		"Invalid 'top_p': decimal below minimum value.",
	} {
		server := servePicky(t, ports.FormatResponses, ".", words)
		withOptions(t, `{"top_p":-1}`)(&server.profile)
		if _, err := connect(
			t,
			server.profile,
		).Generate(
			t.Context(),
			conversation(),
			nil,
		); err == nil ||
			server.refusals.Load() != 1 {
			t.Errorf("%s: %d requests, %v", words, server.refusals.Load(), err)
		}
	}
}

func TestARequestBesideTheConversationIsFittedToASmallWindow(t *testing.T) {
	server := servePicky(t, ports.FormatChat, ":32000", "This model's maximum context length is 8192 tokens.")
	wantParts(t, generate(t, server.profile), text("ok"))
}

func TestAGatewayWithoutResponsesGetsChatWithoutReasoning(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`"reasoning_effort":"none"`)) {
			answer(http.StatusOK, stream(saying(ports.FormatChat, "ok")...))(w, r)
		} else {
			answer(http.StatusBadRequest, "To use function tools, use /v1/responses")(w, r)
		}
	})
	wantParts(t, generate(t, serve(t, ports.FormatChat, mux.ServeHTTP)), text("ok"))
}

func TestTheOldestImagesMakeRoomInARequestThatIsTooLarge(t *testing.T) {
	var refusals atomic.Int32
	model := connect(t, serve(t, ports.FormatMessages, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if len(body) > 100_000 {
			refusals.Add(1)
			answer(http.StatusRequestEntityTooLarge, "<html>413</html>")(w, r)
			return
		}
		if bytes.LastIndex(body, []byte("left out")) > bytes.LastIndex(body, []byte("base64")) {
			t.Error("the newest image was left out")
		}
		answer(http.StatusOK, stream(saying(ports.FormatMessages, "ok")...))(w, r)
	}))
	request, warnings := hello(), 0
	for range 30 {
		image := ports.Part{
			Kind:  ports.PartImage,
			Image: &ports.Image{MediaType: "image/png", Data: make([]byte, 9000)},
		}
		request.Messages = append(request.Messages, from(ports.RoleAssistant, text("ok")), from(ports.RoleUser, image))
		reply, err := model.Generate(t.Context(), request, nil)
		if err != nil {
			t.Fatal(err)
		}
		warnings += len(reply.Warnings)
	}
	if refusals.Load() != 1 || warnings != 1 || request.Messages[2].Parts[0].Image == nil {
		t.Errorf(
			"%d refusals, %d warnings, and the caller's first image is %v",
			refusals.Load(),
			warnings,
			request.Messages[2].Parts,
		)
	}
}

func TestOnlyACureThatWorkedIsKeptAndNotForEver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache", "refusals.json")
	run := func(server *picky, wantRefusals int32) {
		t.Helper()
		model, err := provider.New(provider.Options{Version: "1", RefusalsPath: path}).Connect(server.profile)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = model.Generate(t.Context(), hello(), nil)
		if got := server.refusals.Swap(0); got != wantRefusals {
			t.Errorf("%d refusals, want %d", got, wantRefusals)
		}
	}
	hopeless := servePicky(t, ports.FormatChat, ".", "Unknown field stream_options")
	run(hopeless, 2)
	run(hopeless, 2)

	server := servePicky(t, ports.FormatChat, "stream_options", "Unknown field stream_options")
	server.profile.BaseURL += "?key=query-secret"
	run(server, 1)
	run(server, 0)
	server.profile.ModelID = "other"
	run(server, 1)
	stored, _ := os.ReadFile(path)
	if bytes.Contains(stored, []byte("secret")) {
		t.Errorf("stored %s", stored)
	}
	for _, content := range [][]byte{regexp.MustCompile(`"until": "\d+`).ReplaceAll(stored, []byte(`"until": "2001`)), stored[:20]} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		run(server, 1)
		run(server, 0)
	}
}
