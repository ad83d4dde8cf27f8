package attempt

import (
	"reflect"
	"slices"
	"testing"

	"icode/ports"
)

func TestRankGoesByCheckThenTestsThenSize(t *testing.T) {
	passed := ports.AttemptPassed
	want := []ports.Attempt{
		{Number: 7, State: passed, Files: 1, Added: 2},
		{Number: 6, State: passed, Files: 1, Added: 2, Removed: 9},
		{Number: 5, State: passed},
		{Number: 4, State: passed, Files: 1, Added: 1, TestsTouched: []string{"a_test.go"}},
		{Number: 3, State: ports.AttemptCheckFailed, Files: 1, Added: 1},
		{Number: 2, State: ports.AttemptFailed, Files: 1},
		{Number: 1, State: ports.AttemptStopped},
	}
	mixed := slices.Clone(want)
	slices.Reverse(mixed)
	if got := Rank(mixed); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestParse(t *testing.T) {
	check := ports.Check{Command: "go test ./..."}
	for text, want := range map[string]ports.TryRequest{
		`fix the -n flag`:    {Task: "fix the -n flag"},
		`"a" is misspelled`:  {Task: `"a" is misspelled`},
		`"fix it" -m a -n 3`: {Task: "fix it", Models: []string{"a"}, Each: 3},
		`-m a --model=b --check 'go test ./...' --jobs 2 --max-cost 0.5 don't stop`: {
			Task: "don't stop", Models: []string{"a", "b"}, Check: check, Jobs: 2, MaxCost: 0.5,
		},
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-n 0 a", "-n 33 a", "-x a", "-m", `--check "open a`, "--max-cost NaN a", `"a" -n 2 b`} {
		request, err := Parse(text)
		if _, refusal := Plan(request); err == nil && refusal == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`-m a -n 2 --check "x y" task`)
	f.Fuzz(func(t *testing.T, text string) {
		request, _ := Parse(text)
		if planned, _ := Plan(request); len(planned) > Max {
			t.Errorf("%d attempts", len(planned))
		}
	})
}
