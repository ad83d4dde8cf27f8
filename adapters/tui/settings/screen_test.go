package settings

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/adapters/tui/widget"
	schema "icode/domain/settings"
	"icode/ports"
)

// bench keeps settings in memory, and checks them by the schema.
type bench struct {
	*uitest.Screen
	values  schema.Values
	reloads int
	busy    bool
}

func open(t *testing.T, width, height int, where string, overrides ...ports.Setting) *bench {
	b := &bench{Screen: uitest.New(t, width, height), values: schema.Values{}}
	for _, setting := range append(schema.Defaults().Settings, overrides...) {
		b.values[setting.Key] = setting
	}
	Open(b.Env, Deps{
		Read: func() Reading {
			return Reading{Settings: slices.Collect(maps.Values(b.values)),
				Named: map[schema.Names][]widget.Option{schema.Models: {{Value: "small"}}}}
		},
		Save: b.save, Reload: func() { b.reloads++ }, Launched: maps.Clone(b.values),
		Busy:             func() bool { return b.busy },
		TestNotification: func(done func(ui.Tone, string)) { done(ui.Good, "sent") },
	}, where)
	b.ShowLines(nil)
	b.Settle()
	return b
}

func (b *bench) save(key, text string, done func(ports.Setting, error)) {
	setting := ports.Setting{Key: key, Source: ports.FromDefault}
	field, err := schema.Lookup(key)
	if text != "" {
		setting.Source = ports.FromUser
		setting.Value, err = field.Parse(text)
	}
	if err == nil {
		b.values[key] = setting
	}
	b.Env.Go(func(context.Context) func() { return func() { done(setting, err) } })
}

func (b *bench) wantRow(t *testing.T, label, value string) {
	t.Helper()
	if !regexp.MustCompile(regexp.QuoteMeta(label) + " +" + regexp.QuoteMeta(value)).MatchString(b.Text()) {
		t.Errorf("%s is not %s:\n%s", label, value, b.Text())
	}
}

// wantNoStrandedHeading looks at the last row of the page, which is above the current setting's key.
func (b *bench) wantNoStrandedHeading(t *testing.T, tab schema.Tab) {
	t.Helper()
	_, foot := b.Find(" · applies")
	last := strings.Trim(strings.Split(b.Text(), "\n")[foot-1], " │┃")
	if slices.ContainsFunc(tab.Groups, func(g schema.Group) bool { return g.Title == last }) {
		t.Errorf("%s has nothing under it:\n%s", last, b.Text())
	}
}

func TestEverySettingIsReachedByKeyboardWithItsWholeHelp(t *testing.T) {
	for _, size := range [][2]int{{60, 15}, {80, 24}} {
		b := open(t, size[0], size[1], "")
		for _, tab := range schema.Tabs() {
			b.Picture(tab.ID)
			for _, group := range tab.Groups {
				for _, field := range group.Fields {
					b.Want(field.Key + " ·")
					b.wantNoStrandedHeading(t, tab)
					if size[0] == 80 && len(widget.Paragraph(0, field.Help)(72)) > helpRows {
						t.Errorf("the help of %s is cut at 80 columns", field.Key)
					}
					if b.Press("down"); (&Screen{}).extras(field.Key) != nil {
						b.Press("down") // past its button
					}
				}
			}
			b.Press("ctrl+pgdn")
		}
	}
}

func TestTextIsSavedByEnterByMovingOnAndByClosing(t *testing.T) {
	for _, keys := range [][]string{{"enter"}, {"down"}, {"ctrl+pgdn"}, {"ctrl+f"}, {"esc"}} {
		b := open(t, 80, 24, "Sessions")
		b.Click("Rollback snapshots to keep")
		b.Type("7")
		b.Press(keys...)
		if kept, _ := b.values.Int(ports.SnapshotsKeep); kept != 7 {
			t.Errorf("after %s, it is %d", keys, kept)
		}
	}
}

func TestARefusedTextStaysToBeMendedAndABlankOneIsTheDefault(t *testing.T) {
	b := open(t, 80, 24, "max transient")
	b.Press("down")
	b.Type("99")
	b.Press("enter")
	b.Want("99", "✗ Max transient retries cannot", "0 to 50", "Changes are saved as you make them")
	b.Picture("refused")
	b.Press("backspace", "enter")
	b.Want("Changes apply on close (reload)")
	b.WantNot("✗")
	b.Press("backspace", "enter")
	if _, set := b.values.Int(ports.MaxTransientRetries); set {
		t.Error("a blank field left the setting set")
	}
	b.Type("x")
	if b.Press("esc"); len(b.Toasts) != 1 {
		t.Errorf("leaving a bad value said %q", b.Toasts)
	}
}

func TestOnlyAChangeThatWaitsForTheCloseReloads(t *testing.T) {
	b := open(t, 80, 24, "notifications")
	b.Click("Sound")
	if b.Press("esc"); b.reloads != 0 {
		t.Error("a change that applies at once reloaded")
	}
	b = open(t, 80, 24, "models")
	b.Click("Use active model")
	b.Click("small")
	b.busy = true
	b.Press("down")
	b.Want("Changes apply when the current turn ends")
	if b.Press("esc"); b.reloads != 1 || b.values.Text(ports.TitleModel) != "small" {
		t.Errorf("%d reloads, with %q", b.reloads, b.values.Text(ports.TitleModel))
	}
}

func TestAVariableLocksItsSetting(t *testing.T) {
	b := open(t, 80, 24, "telemetry", ports.Setting{
		Key: string(ports.TelemetryEnabled), Source: ports.FromEnv,
		Value: ports.Node{Kind: ports.NodeBool, Text: "true", File: "CHRYS_OTEL"},
	})
	b.Click("OpenTelemetry export")
	b.Want("Locked: set by CHRYS_OTEL")
	b.wantRow(t, "OpenTelemetry export", "[✓] On")
	b.Picture("locked")
}

func TestSearchCrossesTabsAndLeadsBack(t *testing.T) {
	b := open(t, 80, 24, "notifications")
	b.Click("Ctrl+F search")
	b.Type("TIMEOUT sec")
	b.Want("Security › Approval", "Tools › Ask user")
	b.WantNot("Sound")
	b.Picture("search")
	b.Type("z")
	b.Want("Nothing matches.")
	b.Press("esc")
	b.Want("Sound")
}

func TestAHeadingComesBackWithItsFirstSetting(t *testing.T) {
	b := open(t, 80, 24, "security")
	b.Press(slices.Repeat([]string{"down"}, 15)...)
	b.WantNot("Default approval mode")
	b.Press(slices.Repeat([]string{"up"}, 15)...)
	b.Want("│ Approval  ", "› Default approval mode")
}

func TestAListHasAnEntryOnEachLine(t *testing.T) {
	b := open(t, 80, 24, "deny_commands")
	b.Press("down")
	b.wantRow(t, "Denied commands", "none")
	b.Want("Ctrl+J adds a line")
	b.Type("git push, rm")
	b.Press("enter")
	b.Want("✗ Denied commands takes one entry")
	b.Press("backspace", "backspace", "backspace", "backspace", "ctrl+j")
	b.Type("rm")
	if b.Press("enter"); b.values[string(ports.DenyCommands)].Value.Text != `["git push","rm"]` {
		t.Errorf("saved %q", b.values[string(ports.DenyCommands)].Value.Text)
	}
	b.wantRow(t, "Denied commands", "git push")
	b.WantNot("✗", `["`)
}
