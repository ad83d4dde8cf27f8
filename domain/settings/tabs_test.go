package settings

import "testing"

func TestEverySettingHasALabelAndOnePlace(t *testing.T) {
	places := map[string]int{}
	for _, tab := range Tabs() {
		for _, group := range tab.Groups {
			for _, field := range group.Fields {
				places[field.Key]++
			}
		}
	}
	for _, field := range Schema() {
		want := map[bool]int{false: 1}[field.FileOnly]
		if places[field.Key] != want || (field.Label == "" && !field.FileOnly) {
			t.Errorf("%s has the label %q and %d places", field.Key, field.Label, places[field.Key])
		}
	}
}
