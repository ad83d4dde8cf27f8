package rollback

import (
	"slices"
	"testing"

	"icode/ports"
)

func TestWhoseChangeItIs(t *testing.T) {
	runs := func(id string, activity ports.Activity) Claimant {
		return Claimant{SessionID: id, Claim: ports.Claim{Activity: activity}}
	}
	names := func(id string) Claimant { return Claimant{SessionID: id, Claim: ports.Claim{Paths: []string{"/f"}}} }
	command, job := runs("a", ports.CommandRuns), runs("b", ports.JobRuns)
	for name, c := range map[string]struct {
		claimants []Claimant
		want      []Share
	}{
		"nobody":           {[]Claimant{runs("a", ports.NothingRuns)}, nil},
		"a command":        {[]Claimant{command}, []Share{{}}},
		"two of a session": {[]Claimant{command, command}, []Share{{}}},
		"an idle job":      {[]Claimant{job}, []Share{{Doubt: BetweenTurns}}},
		"two sessions":     {[]Claimant{command, job}, []Share{{Doubt: BesideAnother}, {Claimant: 1, Doubt: BesideAnother}}},
		"a named path":     {[]Claimant{command, names("b")}, []Share{{Claimant: 1, Declared: true}}},
		"named by two": {
			[]Claimant{names("a"), names("b")}, []Share{{0, true, BesideAnother}, {1, true, BesideAnother}},
		},
		"a rollback": {[]Claimant{command, {SessionID: "b", Claim: ports.Claim{Exempt: []string{"/a", "/f"}}}}, nil},
	} {
		if got := append(Declarers(c.claimants, "/f"), Suspects(c.claimants, "/f")...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
