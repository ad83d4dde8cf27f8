package acp

import (
	"context"
	"slices"

	"icode/domain/settings"
	"icode/ports"
)

const approvalModeKey = "approval.default_mode"

func (s *server) settingsExtensions() map[string]handler {
	return map[string]handler{
		"settings/options":          takes(s.listSettings),
		"settings/reload":           inSession(s, (*session).reload),
		"session/set_config_option": inSession(s, (*session).saveSetting),
	}
}

// optionName is the short name that iCode's clients have for a setting, or else its key.
func optionName(key string) string {
	switch key {
	case string(ports.DefaultAgent):
		return "default_agent"
	case string(ports.ActiveModel):
		return "model_profile"
	case "model.role.approval_judge":
		return "approval_judge_model_profile"
	case approvalModeKey:
		return "default_approval_mode"
	case "ui.theme":
		return "theme"
	case "rollback.snapshots_keep":
		return "rollback_snapshots_keep"
	}
	return key
}

// findSetting takes a short name, a variable's name or a key.
func findSetting(name string) (settings.Field, error) {
	schema := settings.Schema()
	if i := slices.IndexFunc(schema, func(f settings.Field) bool { return optionName(f.Key) == name || (f.Env != "" && f.Env == name) }); i >= 0 {
		return schema[i], nil
	}
	return settings.Lookup(name)
}

func settingOf(field settings.Field, setting ports.Setting) object {
	return object{"key": optionName(field.Key), "envKey": field.Env, "settingKey": field.Key, "value": typed(setting.Value)}
}

func (s *server) listSettings(_ context.Context, params sessionParams) (object, error) {
	var options []object
	base := s.Settings("").List()
	for i, field := range settings.Schema() {
		option := settingOf(field, base[i])
		option["baseValue"], option["baseSource"] = option["value"], base[i].Source
		options = append(options, option)
	}
	if params.id() == "" {
		return object{"options": options}, nil
	}
	session, err := s.session(params.id())
	if err != nil {
		return nil, err
	}
	for i, setting := range session.settings().List() {
		options[i]["sessionValue"], options[i]["sessionSource"] = typed(setting.Value), setting.Source
	}
	return session.signed(object{"options": options}), nil
}

type settingParams struct {
	Key   string   `json:"key"`
	Value document `json:"value"`
}

// saveSetting is refused during a turn, since the session could not take the change.
func (s *session) saveSetting(ctx context.Context, params settingParams) (object, error) {
	field, err := findSetting(params.Key)
	if err != nil {
		return nil, err
	}
	if err := s.checkIdle(); err != nil {
		return nil, err
	}
	editor, value := s.settings(), typed(params.Value.Node)
	if field.Key == approvalModeKey && value == string(ports.ModeBypass) {
		value = string(ports.ModeAuto) // iCode's clients count on bypass never outliving their session
	}
	var setting ports.Setting
	if value == "" {
		setting, err = editor.Unset(ctx, field.Key)
	} else {
		setting, err = editor.Set(ctx, field.Key, value)
	}
	if err != nil {
		return nil, err
	}
	s.warn(settings.Overridden(setting)...)
	if err := s.do(ctx, ports.Reconfigure{}); err != nil {
		s.warn(ports.Warnf("reload_failed", "The setting is saved, but this session goes on as it was: %v", err))
	}
	return s.signed(settingOf(field, setting)), nil
}
