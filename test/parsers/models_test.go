//go:build unix

package parsers

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"icode/adapters/provider/gemini"
	"icode/adapters/provider/mend"
	"icode/adapters/provider/wire"
	"icode/adapters/shellparse"
	"icode/adapters/syntax"
	"icode/domain/edit"
	"icode/domain/models"
	"icode/domain/plan"
	"icode/domain/slips"
	"icode/domain/trajectory"
	"icode/ports"
)

func FuzzSlips(f *testing.F) {
	known := []string{"bash", "read_file"}
	fuzz(f, func(t testing.TB, text string) {
		if object, ok := slips.Object(text); ok && json.Unmarshal([]byte(object), new(map[string]json.RawMessage)) != nil {
			t.Errorf("%q became %q, which is no object", text, object)
		}
		if name := slips.ToolName(text, known); name != "" && !slices.Contains(known, name) {
			t.Errorf("%q became the unknown tool %q", text, name)
		}
		slips.EndsInCall(text, known)
	}, "```json\n{a: [«1,»], 'b': True,}\n```", `{«"k№": 'C:\dir', »}`, `«{"a":»`, "functions.Read«_»File<|x|>",
		"«{\n»"+`{"name": "bash", "arguments": {}}`, "«`a` »<tool_call>bash</tool_call>")
}

func FuzzThinkTags(f *testing.F) {
	split := func(text string, size int) (thought, said string) {
		texts := map[ports.PartKind]*strings.Builder{ports.PartText: {}, ports.PartReasoning: {}}
		tags := wire.ThinkTags{OnDelta: func(delta ports.Delta) { texts[delta.Kind].WriteString(delta.Text) }}
		for ; text != ""; text = text[min(size, len(text)):] {
			tags.Add(ports.Delta{Kind: ports.PartText, Text: text[:min(size, len(text))]})
		}
		tags.Flush()
		return texts[ports.PartReasoning].String(), texts[ports.PartText].String()
	}
	fuzz(f, func(t testing.TB, text string) {
		wire.SplitThinking([]ports.Part{{Kind: ports.PartText, Text: text}})
		text = strings.Map(func(r rune) rune { return min(r, '~') }, text) // no delta ends within a character
		thought, said := split(text, len(text))
		if thoughtAgain, saidAgain := split(text, 3); thoughtAgain != thought || saidAgain != said {
			t.Errorf("in pieces it is %q and %q, and whole %q and %q", thoughtAgain, saidAgain, thought, said)
		}
	}, "<think>«a <b </thin»</think>\n\nDone.", "«\n»<think>a</think>b", "«a\n»</think>\nb")
}

func FuzzPlan(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		if found, ok := plan.Submitted(text); ok && (found == "" || !strings.Contains(text, found)) {
			t.Errorf("the plan %q is no part of %q", found, text)
		}
	}, "«```\n»# Proposed plan\n1. Go", "«Proposed plans\n»**Proposed plan: x**«\n»")
}

func FuzzPatchInCommand(f *testing.F) {
	fuzz(f, func(_ testing.TB, text string) {
		patch, _ := edit.PatchInCommand(text, "dir")
		files, _ := edit.ParsePatch(patch)
		for _, file := range files {
			_, _ = edit.ApplyHunks(strings.Repeat("a\nb\n", len(text)/16), file.Hunks)
		}
	}, "cd x && apply_patch <<'EOF'\n*** Begin Patch\n«*** Add File: №\n+a\n»*** End Patch\nEOF",
		"apply_patch '*** Begin Patch\n*** Update File: a\n@@\n«-a\n b\n+c\n»*** End Patch'")
}

// A line for each shell of Windows, and as a command that may verify a change.
func FuzzCommandLine(f *testing.F) {
	commands := trajectory.NewCommands(shellparse.Parser{}, "")
	fuzz(f, func(t testing.TB, text string) {
		for _, dialect := range []ports.Dialect{ports.DialectCmd, ports.DialectPowerShell} {
			_, _ = shellparse.Parser{}.Parse(dialect, text)
		}
		if verifies, decides := commands.Verifies(text); decides && !verifies {
			t.Errorf("%q decides, and does not verify", text)
		}
	}, `«dir "a b" 2>&1 | sort; »`, "env «A=1 »go test")
}

func FuzzSyntax(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		extension, text, _ := strings.Cut(text, " ")
		if found := (syntax.Checker{}).Check("file."+extension, text); found != nil && found.Line < 0 {
			t.Errorf("an error is at line %d", found.Line)
		}
	}, "go package a\n«func f№() {}\n»", "go package a\nvar a = «(»", "json [«1,»]", "jsonc {«/* a */ \"a\": 1, // b\n»}",
		"jsonc «/*  »", "yaml «k№: [a, b]\n»", "yaml «[»", "yaml a: 1«\n»b", "toml «k№ = 1\n»", "toml «[t№]\na = 1\n»",
		"toml a = «[»", "sh «if a; then b; fi\n»", "sh «$(»")
}

func FuzzModelID(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		if facts := (models.Catalog{}).Describe("openrouter", "openrouter.ai", text); facts.MaxContextTokens < 0 {
			t.Errorf("%q has the window %d", text, facts.MaxContextTokens)
		}
	}, "us.anthropic.claude-opus-4-5-20251101-v1:0", "openai/gpt-«a1»", "gemini-«pro-»120b")
}

func FuzzGeminiSchema(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		if !json.Valid([]byte(text)) {
			return
		}
		codec, _ := gemini.New(ports.ModelProfile{}, wire.Options{Fields: map[string]json.RawMessage{}})
		if _, err := codec.Encode(ports.Request{Tools: []ports.ToolSpec{{Name: "a", Schema: []byte(text)}}}); err != nil {
			t.Error(err)
		}
	}, `{"type":"object","required":["a"],"properties":{«"k№":{"const":1},»"a":{"$ref":"#/definitions/a"}}}`,
		`{"allOf":[«{"required":["k№"],"properties":{"k№":{"type":"array"}}},»{"oneOf":[{"items":[true]}]}]}`)
}

// refusing is a server that refuses every request in the same words.
type refusing string

func (refusing) Body(ports.Request) (wire.Payload, error) { return wire.Payload{}, nil }

func (r refusing) Generate(context.Context, ports.Request, func(ports.Delta)) (ports.Reply, error) {
	return ports.Reply{}, &ports.ModelError{Failure: ports.FailureRejected, Detail: string(r)}
}

func FuzzRefusal(f *testing.F) {
	profile := ports.ModelProfile{Format: ports.FormatChat, MaxOutputTokens: 32000, Tuning: ports.Tuning{Effort: "high"}}
	fuzz(f, func(t testing.TB, text string) {
		connect := func(ports.ModelProfile) (mend.Endpoint, error) { return refusing(text), nil }
		model, _ := mend.New(profile, connect, &mend.Memory{})
		if _, err := model.Generate(context.Background(), ports.Request{}, nil); err == nil {
			t.Error("a refusal was taken for a reply")
		}
	}, "max_tokens must be at most 8,192 (exclusive) [code]", "Unsupported value: effort must be one of [low, medium]",
		"roles must alternate", "use v1/responses", "can only afford 5000")
}
