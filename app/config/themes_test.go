package config_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/preferences"
	"icode/app/themes"
	"icode/ports"
)

const (
	seaFile = ".chrys/themes/sea.yaml"
	seaText = "# calm\nprimary: \"#336699\"  # the sky\n\nvariables:\n  hatch-color: red\n  scrollbar: \"teal 40%\"\n"
	onSea   = "ui:\n  theme: sea\n"
)

// themeHome is a store of themes, and a way to read the files of its home.
func themeHome(t *testing.T, files strs) (store themes.Store, read func(name string) string) {
	deps := home(t, files, nil)
	store = themes.Store{
		Config:   func() *config.Config { return config.New(deps) },
		Settings: func() ports.SettingsEditor { return preferences.Editor{Config: config.New(deps)} },
		Private:  osfs.ConfigWriter{},
	}
	return store, func(name string) string {
		content, _ := os.ReadFile(filepath.Join(deps.UserHome, name))
		return string(content)
	}
}

func changed(theme ports.Theme, field, text string) strs {
	values := maps.Clone(theme.Values)
	values[field] = text
	return values
}

func TestThemeFiles(t *testing.T) {
	const red, yml = "primary: red\n", ".chrys/themes/sea.yml"
	for _, c := range []struct {
		name             string
		files            strs
		primary, warning string // no primary: the default is shown
	}{
		{"plain", strs{seaFile: seaText}, "#336699", ""},
		{"saved on Windows", strs{seaFile: "\ufeffprimary: red\r\n\r\ndark: No\r\ntext_alpha: 0.9\r\n"}, "red", ""},
		{"other letter case", strs{".chrys/themes/Sea.YAML": red}, "red", ""},
		{"yaml before yml", strs{seaFile: red, yml: "primary: blue"}, "red", "sea.yaml has the same name"},
		{"yml for a broken yaml", strs{seaFile: "[", yml: red}, "red", "sea.yaml"},
		{"subfolder", strs{".chrys/themes/old/sea.yaml": red}, "", `no theme "sea"`},
		{"a built-in's name", strs{seaFile: red, ".chrys/themes/Nord.yaml": red}, "red", "built-in theme; rename"},
		{"empty", strs{seaFile: ""}, "", "sea.yaml: primary is missing"},
		{"a list", strs{seaFile: "- red"}, "", "holds a list"},
		{"unknown key", strs{seaFile: red + "secundary: red"}, "", `sea.yaml:2: unknown key "secundary"; did you mean secondary?`},
		{"variable at the top", strs{seaFile: red + "scrollbar: red"}, "", "under variables"},
		{"unquoted hex", strs{seaFile: "primary: #336699"}, "", "needs quotes"},
		{"null variable", strs{seaFile: red + "variables:\n  scrollbar:"}, "", "variables.scrollbar is empty"},
		{"variables as a list", strs{seaFile: red + "variables: [a]"}, "", "variables is a list"},
		{"percentage at the top", strs{seaFile: "primary: red 40%"}, "", "only variables"},
		{"ANSI colour", strs{seaFile: "primary: ansi_red"}, "", "ansi: true"},
		{"infinite spread", strs{seaFile: red + "luminosity_spread: .inf"}, "", "plain number"},
		{"too large", strs{seaFile: red + strings.Repeat("#\n", 1<<19)}, "", "larger than 1 MiB"},
		{"mistyped variable", strs{seaFile: red + "variables: {Border-Color: red}"}, "red", "did you mean border-color?"},
		{"unusable variable", strs{seaFile: red + "variables: {scrollbar: loud}"}, "", `sea.yaml: scrollbar is "loud"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.files[userFile] = onSea
			themes, read := themeHome(t, c.files)
			list := themes.List()
			if got := list.Applied; (got.Name == "chrys") != (c.primary == "") || (c.primary != "" && got.Values["primary"] != c.primary) {
				t.Errorf("applied %v, want primary %q", got, c.primary)
			}
			if got := fmt.Sprint(list.Warnings); !strings.Contains(got, c.warning) || (c.warning == "" && len(list.Warnings) > 0) {
				t.Errorf("warnings are %s, want %q", got, c.warning)
			}
			for name, content := range c.files {
				if read(name) != content {
					t.Errorf("%s has changed", name)
				}
			}
		})
	}
}

func TestSavingAThemeKeepsTheRestOfItsFile(t *testing.T) {
	themes, read := themeHome(t, strs{seaFile: seaText, userFile: onSea})
	sea := themes.List().Applied
	byHand := seaText + "accent: gold\n"
	must(t, os.WriteFile(sea.Path, []byte(byHand), 0o600))

	for _, name := range []string{"copy", "sea"} {
		saved, err := themes.Save(t.Context(), sea, name, changed(sea, "scrollbar", "navy"))
		must(t, err)
		got := strings.ReplaceAll(read(".chrys/themes/"+name+".yaml"), `"navy"`, "navy")
		if got != strings.Replace(byHand, `"teal 40%"`, "navy", 1) || saved.Values["accent"] != "gold" {
			t.Errorf("%s is %v in\n%s", name, saved, got)
		}
	}
}

func TestEveryBuiltinThemeSavesAsItLooks(t *testing.T) {
	themes, _ := themeHome(t, nil)
	for _, builtin := range themes.List().Themes {
		_, err := themes.Save(t.Context(), builtin, "my-"+builtin.Name, builtin.Values)
		must(t, err)
		got, warnings, err := themes.Choose(t.Context(), "my-"+builtin.Name)
		if must(t, err); len(warnings) > 0 || !maps.Equal(got.Values, builtin.Values) || got.Light != builtin.Light || got.ANSI != builtin.ANSI {
			t.Errorf("%v came back as %v, %v", builtin, got, warnings)
		}
	}
}

func TestARefusedThemeTouchesNoFile(t *testing.T) {
	const broken = ".chrys/themes/broken.yml"
	themes, read := themeHome(t, strs{seaFile: seaText, broken: "[", userFile: onSea})
	sea := themes.List().Applied
	refused := func(name string, values strs, words string) {
		t.Helper()
		before := read(seaFile)
		if _, err := themes.Save(t.Context(), sea, name, values); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("saving %s gave %v, want %q", name, err, words)
		}
		if read(seaFile) != before || read(broken) != "[" {
			t.Errorf("saving %s changed a file", name)
		}
	}
	refused("SEA", sea.Values, "sea.yaml exists already")
	refused("broken", sea.Values, "broken.yml exists already")
	refused("nord", sea.Values, "built-in")
	refused("../up", sea.Values, "only ASCII")
	refused("sea", changed(sea, "scrollbar", "loud"), `scrollbar is "loud"`)
	must(t, os.WriteFile(sea.Path, []byte("primary: ["), 0o600))
	refused("sea", changed(sea, "accent", "red"), "sea.yaml")

	rescued, err := themes.Save(t.Context(), sea, "rescued", changed(sea, "accent", "red"))
	if must(t, err); !maps.Equal(rescued.Values, changed(sea, "accent", "red")) {
		t.Errorf("the copy holds %v", rescued.Values)
	}
}

func TestOnlyOneOfTwoSavesGetsAThemesName(t *testing.T) {
	themes, _ := themeHome(t, nil)
	builtin := themes.List().Applied
	var saves sync.WaitGroup
	var saved atomic.Int32
	for _, name := range []string{"mine", "Mine", "MINE", "mine"} {
		saves.Go(func() {
			if _, err := themes.Save(t.Context(), builtin, name, builtin.Values); err == nil {
				saved.Add(1)
			}
		})
	}
	if saves.Wait(); saved.Load() != 1 {
		t.Errorf("%d were saved", saved.Load())
	}
}

func TestChoosingAndDeletingThemes(t *testing.T) {
	themes, read := themeHome(t, strs{seaFile: seaText, userFile: "# mine\n"})
	if _, _, err := themes.Choose(t.Context(), "drakula"); err == nil || !strings.Contains(err.Error(), "did you mean dracula?") {
		t.Errorf("an unknown theme gave %v", err)
	}
	for name, want := range map[string]string{"chrys-dark": "chrys", "NORD": "nord"} {
		if got, _, err := themes.Choose(t.Context(), name); err != nil || got.Name != want {
			t.Errorf("%s gave %s, %v", name, got.Name, err)
		}
	}
	_, _, err := themes.Choose(t.Context(), "sea")
	must(t, err)
	if err := themes.Delete(t.Context(), "nord"); err == nil || read(userFile) != "# mine\n"+onSea {
		t.Errorf("deleting a built-in gave %v, and the settings are %q", err, read(userFile))
	}
	must(t, themes.Delete(t.Context(), "sea"))
	if list := themes.List(); list.Applied.Name != "chrys" || len(list.Warnings) > 0 || read(seaFile) != "" {
		t.Errorf("after the deletion %s is applied, with %v", list.Applied.Name, list.Warnings)
	}
}
