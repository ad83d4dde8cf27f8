package chrys

import (
	"slices"

	"icode/domain/settings"
	"icode/ports"
)

// optionName is the short name that iCode's clients have for a setting, or else its key.
func optionName(key string) string {
	switch key {
	case string(ports.DefaultAgent):
		return "default_agent"
	case string(ports.ActiveModel):
		return "model_profile"
	case "model.role.approval_judge":
		return "approval_judge_model_profile"
	case string(ports.DefaultApprovalMode):
		return "default_approval_mode"
	case "ui.theme":
		return "theme"
	case "rollback.snapshots_keep":
		return "rollback_snapshots_keep"
	}
	return key
}

// FindSetting takes a short name, a variable's name or a key.
func FindSetting(name string) (settings.Field, error) {
	schema := settings.Schema()
	named := func(f settings.Field) bool { return optionName(f.Key) == name || (f.Env != "" && f.Env == name) }
	if i := slices.IndexFunc(schema, named); i >= 0 {
		return schema[i], nil
	}
	return settings.Lookup(name)
}

// Setting gives a setting under each of its names.
func Setting(field settings.Field, setting ports.Setting) object {
	return object{
		"key":        optionName(field.Key),
		"envKey":     field.Env,
		"settingKey": field.Key,
		"value":      Typed(setting.Value),
	}
}
