package profile_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"icode/ports"
)

func TestShortcutsAndExternalAgentsAreRead(t *testing.T) {
	got := decode(t, "a.yaml", `
name: A
sub_agents:
  agents: [2nd-look, {profile: Explore, tool_name: scout, tool_description: Looks, max_concurrency: 5}, {tool_name: lost}]
acp:
  command: other
  args: [" a ", 007]
  env: {KEY: "{{KEY}}"}
  cwd: sub
  allow_external_cwd: true
  session_mode: plan
  config_options: {fast: True, depth: "true"}
  best_effort_options: true
  model_id: m
  result_mode: Transcript
  handshake_timeout_seconds: 1.5
  idle_timeout_seconds: 0
`)
	shortcuts := ports.Shortcuts{MaxConcurrency: 3, Agents: []ports.Shortcut{
		{Profile: "2nd-look", Tool: "_2nd_look", MaxConcurrency: 3}, {Profile: "Explore", Tool: "scout", Description: "Looks", MaxConcurrency: 5},
	}}
	external := &ports.ExternalAgent{
		Command: "other", Args: []string{" a ", "007"}, Env: map[string]string{"KEY": "{{KEY}}"}, Dir: "sub", AnyDir: true, Mode: "plan",
		Options:    []ports.ExternalOption{{ID: "fast", Value: "true", Switch: true}, {ID: "depth", Value: "true"}},
		BestEffort: true, ModelID: "m", Transcript: true, HandshakeTimeout: 1500 * time.Millisecond,
	}
	if got.Err != nil || len(got.Warnings) != 1 || !reflect.DeepEqual(got.Profile.Shortcuts, shortcuts) || !reflect.DeepEqual(got.Profile.ACP, external) {
		t.Errorf("got %+v, %+v, %v, %v", got.Profile.Shortcuts, got.Profile.ACP, got.Err, got.Warnings)
	}
}

func TestBadShortcutsAndExternalAgentsNameTheLineAndTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"sub_agents: {agents: [a]}":                               "the profile itself",
		"sub_agents: {agents: [B, b]}":                            "a second time",
		"sub_agents: {agents: [B, {profile: C, tool_name: B}]}":   "another tool_name",
		"sub_agents: {agents: [{profile: B, tool_name: my.own}]}": "cannot be a tool's name",
		"sub_agents: {max_total_concurrency: -1}":                 "1 or more",
		"sub_agents: [B]":                                         "sub_agents is a list",
		"acp: other --acp":                                        "acp is a single value",
		"acp: {env: [A=1]}":                                       "acp.env is a list",
		"acp: {env: {CHRYS_ACP_SUBAGENT_DEPTH: 0}}":               "set by icode",
		"acp: {result_mode: all}":                                 "last_segment or transcript",
		"acp: {handshake_timeout_seconds: 0}":                     "above 0",
		"acp: {idle_timeout_seconds: -1}":                         "not negative",
	} {
		if err := decode(t, "a.yaml", "name: A\n"+line).Err; err == nil || !strings.HasPrefix(err.Error(), "a.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
