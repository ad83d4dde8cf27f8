package settings

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"icode/ports"
)

func TestEveryDefaultIsValid(t *testing.T) {
	for _, field := range Schema() {
		if _, err := field.Parse(field.Default); field.Default != "" && err != nil {
			t.Error(err)
		}
	}
}

func TestATypedValueIsNormalisedOrRefused(t *testing.T) {
	limit := Field{Type: Int, Min: 10, Max: 50, ZeroIsOff: true}
	mode := Field{Choices: []string{"manual", "auto"}}
	for _, c := range []struct {
		field       Field
		typed, want string
	}{
		{Field{Type: Bool}, " YES ", "true"}, {Field{Type: Bool}, "0", "false"}, {Field{Type: Bool}, "maybe", ""},
		{limit, "020", "20"}, {limit, "0", "0"}, {limit, "9", ""}, {limit, "51", ""}, {limit, "-1", ""},
		{limit, "20.5", ""},
		{mode, "Auto", "auto"}, {mode, "other", ""},
		{Field{}, "a\x1b[2J", ""}, {Field{}, " ", ""},
		{Field{Type: Folder}, "~/s", "~/s"}, {Field{Type: Folder}, "~bob", ""}, {Field{Type: Folder}, "here", ""},
	} {
		value, err := c.field.Parse(c.typed)
		if (err != nil) != (c.want == "") || (err == nil && value.Text != c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.typed, value.Text, err, c.want)
		}
	}
}

func TestAProjectMovesAValueOnlyAsItsRuleAllows(t *testing.T) {
	for _, c := range []struct {
		field         Field
		user, project string
		allowed       bool
	}{
		{Field{Type: Bool}, "true", "true", false},
		{Field{Type: Bool, Project: MayLower}, "true", "false", true},
		{Field{Type: Bool, Project: MayLower}, "false", "true", false},
		{Field{Type: Bool, Project: MayRaise}, "false", "true", true},
		{Field{Type: Bool, Project: MayRaise}, "true", "false", false},
		{Field{Type: Int, Max: 9, Project: MaySet}, "1", "9", true},
		{Field{Type: Int, Max: 9, Project: MayLower, ZeroIsOff: true}, "5", "0", false},
		{Field{Type: Int, Max: 9, Project: MayLower, ZeroIsOff: true}, "0", "9", true},
	} {
		user, _ := c.field.Parse(c.user)
		project, _ := c.field.Parse(c.project)
		if why := c.field.refusal(project, user); (why == "") != c.allowed {
			t.Errorf("%+v: refusal %q", c, why)
		}
	}
}

func TestAKeyThatIsNotOfferedSaysWhy(t *testing.T) {
	for key, want := range map[string]string{
		"app.update_check":     "no use for app.update_check",
		"model.profile.activ":  "did you mean " + string(ports.ActiveModel),
		"respect_gitignore":    "did you mean " + string(ports.RespectGitignore),
		"something.else.again": "icode config list",
	} {
		if _, err := Lookup(key); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", key, err, want)
		}
	}
}

func TestTheManualsReferenceMatchesTheSchema(t *testing.T) {
	code := func(text string) string {
		if text == "" {
			return "-"
		}
		return "`" + text + "`"
	}
	project := map[ProjectRule]string{MayNot: "no", MayLower: "may lower", MayRaise: "may raise", MaySet: "may set"}
	var table strings.Builder
	table.WriteString("| Key | Meaning | Values | Default | Variable | Project | Applies |\n" +
		"|---|---|---|---|---|---|---|\n")
	for _, f := range Schema() {
		key := code(f.Key)
		if f.Guarded {
			key += " (!)"
		}
		fmt.Fprintf(&table, "| %s | %s | %s | %s | %s | %s | %s |\n", key, f.Help, f.Accepts(), code(f.Default),
			code(f.Env), project[f.Project], f.Applies)
	}
	const page = "../../docs/reference/settings.md"
	manual, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	current := regexp.MustCompile(`(?m)^\| Key \| Meaning .*\n(\|.*\n)*`).ReplaceAllLiteralString(string(manual),
		table.String())
	if os.Getenv("UPDATE_DOCS") != "" {
		if err := os.WriteFile(page, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !strings.Contains(string(manual), table.String()+"\n") {
		t.Error("The reference in docs/reference/settings.md is stale. Run: UPDATE_DOCS=1 go test ./domain/settings")
	}
}
