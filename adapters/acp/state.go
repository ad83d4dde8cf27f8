package acp

import (
	"reflect"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

// tellChanges sends what differs between the session and what the client knows
// of it. Whoever comes second, the request or its event, finds nothing to send.
func (s *session) tellChanges() {
	s.knownMu.Lock()
	defer s.knownMu.Unlock()
	before, now := s.known, s.core.State()
	if now.Info.ID == "" {
		return
	}
	s.known = now
	s.tellInfo(before.Info, now)
	if now.Usage != before.Usage {
		s.tellUsage(now)
	}
	if !slices.Equal(now.Runtime.Skills, before.Runtime.Skills) ||
		!reflect.DeepEqual(now.Runtime.Commands, before.Runtime.Commands) {
		s.offerCommands(now.Runtime)
	}
	switched := now.Info.Agent != before.Info.Agent || now.Info.Model != before.Info.Model
	if switched || !reflect.DeepEqual(now.Runtime, before.Runtime) {
		s.notify("runtime_update", object{"runtime": chrys.Runtime(now)})
	}
}

func (s *session) tellInfo(before ports.SessionInfo, now ports.SessionState) {
	info := now.Info
	if info.Title != before.Title {
		s.update(sdk.SessionUpdate{
			SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchFromPtr(optional(info.Title))},
		})
	}
	if info.Mode != before.Mode {
		s.update(sdk.SessionUpdate{
			CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: sdk.SessionModeId(info.Mode)},
		})
	}
	if info.Mode != before.Mode || info.Model != before.Model || info.Agent != before.Agent {
		s.offerOptions(info)
	}
	if info.Agent != before.Agent {
		s.notify("profile_switched", chrys.AgentSwitch(before.Agent, now))
	}
	if info.Dir != before.Dir {
		s.notify("workspace_updated", s.workspaceOf(now))
	}
}

func (s *session) tellUsage(now ports.SessionState) {
	update := sdk.SessionUsageUpdate{Used: int64(now.Usage.ContextTokens), Size: int64(now.Usage.ContextWindow)}
	if cost := now.Usage.Session.Cost; cost > 0 {
		update.Cost = &sdk.Cost{Amount: cost, Currency: "USD"}
	}
	s.update(sdk.SessionUpdate{UsageUpdate: &update})
	usage := chrys.Tokens(now)
	usage["usageSourceId"] = s.id
	s.notify("usage_update", usage)
}

// offerAgents sends the choices again, since the agents among them may have changed.
func (s *session) offerAgents() {
	s.knownMu.Lock()
	defer s.knownMu.Unlock()
	if info := s.core.State().Info; info.ID != "" {
		s.offerOptions(info)
	}
}

func (s *session) offerOptions(info ports.SessionInfo) {
	options := s.choices(info).options()
	s.update(sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: options}})
}
