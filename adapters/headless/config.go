package headless

import (
	"cmp"

	"icode/ports"
)

type settingJSON struct {
	Key    string              `json:"key"`
	Value  any                 `json:"value"`
	Source ports.SettingSource `json:"source"`
	Origin string              `json:"origin,omitempty"`
}

func newSettingJSON(setting ports.Setting) settingJSON {
	return settingJSON{
		Key: setting.Key, Value: setting.Value.JSONValue(), Source: setting.Source, Origin: setting.Value.File,
	}
}

// PrintSettings lists settings with the source of each value.
func PrintSettings(p Printer, settings []ports.Setting) {
	if p.JSON {
		list := make([]settingJSON, len(settings))
		for i, setting := range settings {
			list[i] = newSettingJSON(setting)
		}
		writeJSON(p.Out, struct {
			Settings []settingJSON `json:"settings"`
		}{list})
		return
	}
	rows := [][]string{{"Key", "Value", "Source"}}
	for _, setting := range settings {
		rows = append(rows, []string{setting.Key, cmp.Or(setting.Value.Text, "-"), settingSource(setting)})
	}
	p.table(rows)
}

// PrintSettingValue prints a value bare, for scripts: an empty line if it is unset.
func PrintSettingValue(p Printer, setting ports.Setting) {
	if p.JSON {
		writeJSON(p.Out, newSettingJSON(setting))
		return
	}
	writeLine(p.Out, setting.Value.Text)
}

// PrintSettingSaved shows the value that is in force after a change.
func PrintSettingSaved(p Printer, setting ports.Setting) {
	if p.JSON {
		writeJSON(p.Out, newSettingJSON(setting))
		return
	}
	writeLine(p.Out, setting.Key+" is "+cmp.Or(setting.Value.Text, "unset")+" ("+settingSource(setting)+")")
}

func settingSource(setting ports.Setting) string {
	if setting.Value.File == "" {
		return string(setting.Source)
	}
	return string(setting.Source) + ": " + setting.Value.File
}
