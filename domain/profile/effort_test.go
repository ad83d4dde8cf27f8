package profile_test

import (
	"testing"

	"icode/domain/profile"
	"icode/ports"
)

func TestChooseEffort(t *testing.T) {
	always, optional := []string{"low", "high"}, []string{"none", "low", "high"}
	for _, c := range []struct {
		efforts      []string
		choice, want string
		refused      bool
	}{
		{efforts: nil, choice: " XHigh", want: "xhigh"},
		{efforts: nil, choice: "hihg", refused: true},
		{efforts: always, choice: "default", want: ""},
		{efforts: always, choice: "off", want: "low"},
		{efforts: always, choice: "max", refused: true},
		{efforts: optional, choice: "off", want: "none"},
		{efforts: optional, choice: "minimal", want: "low"},
		{efforts: []string{}, choice: "off", want: ""},
		{efforts: []string{}, choice: "high", refused: true},
	} {
		got, err := profile.ChooseEffort(ports.ModelProfile{Efforts: c.efforts}, c.choice)
		if got != c.want || (err != nil) != c.refused {
			t.Errorf("%q among %q: got %q, %v", c.choice, c.efforts, got, err)
		}
	}
}
