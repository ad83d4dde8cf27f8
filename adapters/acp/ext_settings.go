package acp

import (
	"context"

	"icode/adapters/acp/chrys"
	"icode/domain/settings"
	"icode/ports"
)

func (s *server) settingsExtensions() map[string]handler {
	return map[string]handler{
		"settings/options":          takes(s.listSettings),
		"settings/reload":           inSession(s, reload),
		"session/set_config_option": inSession(s, saveSetting),
	}
}

func (s *server) listSettings(_ context.Context, params sessionParams) (object, error) {
	var options []object
	base := s.Settings("").List()
	for i, field := range settings.Schema() {
		option := chrys.Setting(field, base[i])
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
		options[i]["sessionValue"], options[i]["sessionSource"] = chrys.Typed(setting.Value), setting.Source
	}
	return session.out.signed(object{"options": options}), nil
}

type settingParams struct {
	Key   string         `json:"key"`
	Value chrys.Document `json:"value"`
}

// saveSetting is refused during a turn, since the session could not take the change.
func saveSetting(ctx context.Context, s *session, params settingParams) (object, error) {
	field, err := chrys.FindSetting(params.Key)
	if err != nil {
		return nil, err
	}
	if err := s.checkIdle(); err != nil {
		return nil, err
	}
	editor, value := s.settings(), chrys.Typed(params.Value.Node)
	if field.Key == string(ports.DefaultApprovalMode) {
		value = string(settings.LastingMode(ports.ApprovalMode(value)))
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
	s.out.warn(settings.Overridden(setting)...)
	if err := s.do(ctx, ports.Reconfigure{}); err != nil {
		s.out.warn(ports.Warnf("reload_failed", "The setting is saved, but this session goes on as it was: %v", err))
	}
	return s.out.signed(chrys.Setting(field, setting)), nil
}
