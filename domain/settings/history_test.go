package settings

import "testing"

func TestOnlyAOneDisablesThePromptHistory(t *testing.T) {
	for value, disables := range map[string]bool{"1": true, "0": false, "true": false, "": false} {
		layer := FromVariables(func(name string) string {
			return map[string]string{"CHRYS_HISTORY_DISABLE": value}[name]
		}, "")
		if len(layer.Warnings) > 0 || (len(layer.Settings) > 0) != disables ||
			(disables && layer.Settings[0].Value.Text != "false") {
			t.Errorf("%q gives %+v", value, layer)
		}
	}
}
