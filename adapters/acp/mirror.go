package acp

import (
	"reflect"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

// mirror keeps what the client knows of a session's state up to date.
type mirror struct {
	session *session

	mu    sync.Mutex
	known ports.SessionState
}

// told is the state as the client knows it.
func (m *mirror) told() ports.SessionState {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.known
}

// tellChanges sends what differs between the session and what the client knows
// of it. Whoever comes second, the request or its event, finds nothing to send.
func (m *mirror) tellChanges() {
	m.mu.Lock()
	defer m.mu.Unlock()
	before, now := m.known, m.session.core.State()
	if now.Info.ID == "" {
		return
	}
	m.known = now
	m.tellInfo(before.Info, now)
	if now.Usage != before.Usage {
		m.tellUsage(now)
	}
	if !slices.Equal(now.Runtime.Skills, before.Runtime.Skills) ||
		!reflect.DeepEqual(now.Runtime.Commands, before.Runtime.Commands) {
		m.offerCommands(now.Runtime)
	}
	switched := now.Info.Agent != before.Info.Agent || now.Info.Model != before.Info.Model
	if switched || !reflect.DeepEqual(now.Runtime, before.Runtime) {
		m.tellRuntime(now)
	}
	if !reflect.DeepEqual(now.Runtime.Servers, before.Runtime.Servers) {
		m.tellServers(now.Runtime)
	}
}

func (m *mirror) tellRuntime(now ports.SessionState) {
	m.session.out.notify("runtime_update", object{"runtime": chrys.Runtime(now, m.session.model(now.Info))})
}

func (m *mirror) tellServers(runtime ports.Runtime) {
	if len(runtime.Servers) > 0 {
		m.session.out.notify("agent_load_progress", chrys.ServerProgress(runtime.Servers))
	}
}

func (m *mirror) tellRollback(report ports.RollbackReport) {
	m.session.out.notify("rollback_result", rollbackResult(report))
	m.session.out.update(plan(m.session.core.State().Todos))
	m.tellChanges()
}

func (m *mirror) offerCommands(runtime ports.Runtime) {
	list := availableCommands(m.session.server.Slash.List(), runtime)
	m.session.out.update(sdk.SessionUpdate{
		AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: list},
	})
}

func (m *mirror) tellInfo(before ports.SessionInfo, now ports.SessionState) {
	info := now.Info
	if info.Title != before.Title {
		m.session.out.update(sdk.SessionUpdate{
			SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchFromPtr(optional(info.Title))},
		})
	}
	if info.Mode != before.Mode {
		m.session.out.update(sdk.SessionUpdate{
			CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: sdk.SessionModeId(info.Mode)},
		})
	}
	if info.Mode != before.Mode || info.Model != before.Model || info.Agent != before.Agent {
		m.offerOptions(info)
	}
	if info.Agent != before.Agent {
		m.session.out.notify("profile_switched", chrys.AgentSwitch(before, now, m.session.model(info)))
	}
	if info.Dir != before.Dir {
		m.session.out.notify("workspace_updated", workspaceOf(m.session, now))
	}
}

func (m *mirror) tellUsage(now ports.SessionState) {
	update := sdk.SessionUsageUpdate{Used: int64(now.Usage.ContextTokens), Size: int64(now.Usage.ContextWindow)}
	if cost := now.Usage.Session.Cost; cost > 0 {
		update.Cost = &sdk.Cost{Amount: cost, Currency: "USD"}
	}
	m.session.out.update(sdk.SessionUpdate{UsageUpdate: &update})
	usage := chrys.Tokens(now)
	usage["usageSourceId"] = m.session.id
	m.session.out.notify("usage_update", usage)
}

// offerAgents sends the choices again, since the agents among them may have changed.
func (m *mirror) offerAgents() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if info := m.session.core.State().Info; info.ID != "" {
		m.offerOptions(info)
	}
}

func (m *mirror) offerOptions(info ports.SessionInfo) {
	options := m.session.choices(info).options()
	m.session.out.update(sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: options}})
}
