//go:build interop && linux

package interop

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

type object = harness.Object

// side is one of the two programs, in a home of its own, with a scripted model.
type side struct {
	*harness.World
	t        *testing.T
	model    *fake.Server
	original bool   // it is iCode
	bin      string // iCode's folder
	ours     string // icode's binary
	seen     facts
	hooked   int // how many payloads have been noted
}

const twinAgent = `name: Twin
id: 7a1b00000001
display_name: Twin Agent
description: Has every kind of tool
instructions: Do as you are told.
tools:
  builtins: [filesystem.read, filesystem.write, search, shell, ask_user, sleep, todo, doc_converter]
sub_agents:
  agents:
    - {profile: Explore, tool_name: explore_agent}
`

func newSide(t *testing.T, bin string, original bool, seen facts) *side {
	w := harness.New(t)
	s := &side{World: w, t: t, model: w.Serve(), original: original, bin: bin, ours: w.Binary, seen: seen}
	if original {
		w.Binary = filepath.Join(bin, "icode")
	}
	w.Profile("fake", s.model.URL, fake.Chat, "vision: true")
	w.Activate("fake")
	w.WriteConfig("agents/Twin.yaml", twinAgent)
	w.WriteConfig("skills/brew/SKILL.md", "---\nname: brew\ndescription: Makes tea\n---\nBoil water.\n")
	w.WriteConfig("skills/brew/references/leaves.md", "Green.\n")
	w.WriteConfig("skills/brew/scripts/pour.sh", "echo poured\n")
	w.Write("note.txt", "lemons\n")
	return s
}

// script adds replies, all with the same token counts. Far fewer than were sent would look like a cut prompt.
func (s *side) script(steps ...fake.Step) {
	for _, step := range steps {
		s.model.Then(fake.Reply(fake.Usage(4000, 10), step))
	}
}

// runWith runs a given program in this side's home.
func (s *side) runWith(program string, args ...string) harness.Result {
	s.t.Helper()
	own := s.Binary
	defer func() { s.Binary = own }()
	s.Binary = program
	return s.Run(args...)
}

// note records a value, with a fact for each field inside it.
func (s *side) note(name string, value any) {
	encoded, err := json.Marshal(value)
	harness.Must(s.t, err)
	var plain any
	harness.Must(s.t, json.Unmarshal([]byte(strings.ReplaceAll(string(encoded), s.Home, "~")), &plain))
	s.seen.add(name, "", plain)
}

// noteRun runs the program, and records its status and its streams, field by field if they hold JSON.
func (s *side) noteRun(name string, args ...string) harness.Result {
	s.t.Helper()
	run := s.Run(args...)
	s.note(name+" status", run.Status)
	for stream, text := range map[string]string{"stdout": run.Stdout, "stderr": run.Stderr} {
		if json.Valid([]byte(text)) {
			s.note(name+" "+stream, json.RawMessage(text))
		} else {
			s.note(name+" "+stream+" is empty", text == "")
		}
	}
	return run
}

// hook makes events write their payloads to a log.
func (s *side) hook(events ...string) {
	var hooks []object
	for _, event := range events {
		hooks = append(hooks, object{
			"id": event, "event": event, "execution": object{"mode": "blocking"},
			"run": object{"type": "shell", "shell": `cat "$CHRYS_HOOK_PAYLOAD_FILE" >> ~/hooks.log`},
		})
		if event == "before_tool_call" { // iCode warns of one that has no condition
			hooks[len(hooks)-1]["match"] = object{"profile": "Twin"}
		}
	}
	file, err := json.Marshal(object{"version": 1, "hooks": hooks})
	harness.Must(s.t, err)
	s.WriteConfig("hooks/hooks.json", string(file))
}

// noteHooks records the new payloads. Those that repeat an event and its tool are numbered.
func (s *side) noteHooks(name string) {
	var order []string
	log := json.NewDecoder(strings.NewReader(s.Read(filepath.Join(s.Home, "hooks.log"))))
	for i := 0; log.More(); i++ {
		var payload object
		harness.Must(s.t, log.Decode(&payload))
		if i < s.hooked {
			continue
		}
		event := fmt.Sprint(payload["event"])
		if tool, ok := payload["tool"].(object); ok {
			event += fmt.Sprint(" ", tool["name"])
		}
		if slices.Contains(order, event) {
			event += " again"
		}
		order = append(order, event)
		s.note(name+" hook "+event, payload)
	}
	s.hooked += len(order)
	s.note(name+" hook order", strings.Join(order, ", "))
}
