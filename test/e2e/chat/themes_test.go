//go:build unix

package chat

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	themesKey = "\x1b[20~"
	// What a terminal is sent for the backgrounds of some themes.
	onChrys, onNord, onSea = "48;2;18;18;18", "48;2;46;52;64", "48;2;0;17;34"
	seaTheme               = "# calm\nprimary: \"#66aaee\"\nbackground: \"#001122\"\n"
)

func inTrueColour(t *testing.T) *harness.World {
	w := harness.New(t)
	w.Setenv("COLORTERM", "truecolor")
	w.Model(fake.Chat, fake.Say("Still here."))
	return w
}

// paints does something, and waits for the terminal to be sent a colour.
func paints(chat *harness.Terminal, colour string, do func()) {
	before := len(chat.Raw())
	do()
	chat.Until("the colour "+colour, func() bool { return strings.Contains(chat.Raw()[before:], colour) })
}

func savedTheme(w *harness.World) string {
	return strings.TrimSpace(w.Run("config", "get", "ui.theme").OK().Stdout)
}

func TestAChosenThemeIsThereFromTheNextFirstFrame(t *testing.T) {
	w := inTrueColour(t)
	chat := openChat(w)
	slash(chat, "/theme nrod")
	chat.See("There is no theme")
	paints(chat, onNord, func() { slash(chat, "/theme nord") })

	chat = openChat(w)
	harness.Contains(t, chat.Raw(), onNord)
	harness.Lacks(t, chat.Raw(), onChrys)
	chat.Type(harness.Ctrl('q'))
	chat.Wait().OK()
	chat.Until("the cursor's colour to be set and put back", func() bool {
		_, after, _ := strings.Cut(chat.Raw(), "\x1b]12;#eceff4")
		return strings.Contains(after, "\x1b]112")
	})

	w.WriteConfig("themes/sea.yml", seaTheme)
	w.Setenv("CHRYS_THEME", "sea")
	chat = openChat(w)
	harness.Contains(t, chat.Raw(), onSea)
	harness.Lacks(t, chat.Raw(), onChrys)
	paints(chat, onNord, func() { slash(chat, "/theme nord") })
	chat.See("CHRYS_THEME")
}

func TestTheSettingsScreenChangesTheTheme(t *testing.T) {
	w := inTrueColour(t)
	w.WriteConfig("themes/sea.yaml", seaTheme)
	chat := openChat(w)
	slash(chat, "/settings")
	chat.Click("chrys")
	chat.See("Type to filter")
	paints(chat, onSea, func() { chat.Type("sea", enter) })
	harness.Equal(t, "saved", savedTheme(w), "sea")
}

func TestTheSettingsScreenKeepsTheThemeWhileOneIsEdited(t *testing.T) {
	w := inTrueColour(t)
	chat := openChat(w)
	chat.Type(themesKey)
	chat.Click("F9 edit")
	chat.Click("Ask anything")
	slash(chat, "/settings")
	chat.See("Appearance")
	chat.Click("chrys")
	chat.See("Type to filter")
	chat.Type("nord", enter)
	chat.See("Close the theme editor")
	harness.Equal(t, "saved", savedTheme(w), "chrys")
}

func TestAThemeIsEditedBesideTheConversation(t *testing.T) {
	w := inTrueColour(t)
	file := w.WriteConfig("themes/sea.yaml", seaTheme)
	w.Run("config", "set", "ui.theme", "sea").OK()
	chat := openChat(w)
	chat.Resize(100, 24) // a narrower footer has no room for it
	chat.Click("F9 Themes")
	chat.Click("Edit themes…")
	chat.See("Theme editor")

	chat.Resize(60, 15)
	chat.See("Save    Delete    Close", "Shift+Tab  ") // as laid out at this width
	chat.SeeNo("surface")
	chat.Resize(80, 24)
	chat.See("surface")
	chat.Type(themesKey)
	converse(chat, "Hello?", "Still here.")
	slash(chat, "/theme nord")
	chat.See("Close the theme editor first")
	chat.SeeNo("Close the theme editor first")

	paints(chat, "38;2;103;170;238", func() { chat.Type(themesKey, enter, harness.Down, harness.Right) })
	chat.Type(enter, "s")
	chat.See("Save theme")
	harness.Equal(t, "file", w.Read(file), seaTheme)
	chat.Type(enter)
	chat.See("The theme sea is saved.", "Theme   sea", "Reset all") // the toast covers none of the editor
	harness.Equal(t, "file", strings.ReplaceAll(w.Read(file), "'", `"`), strings.Replace(seaTheme, "66aaee", "67aaee", 1))

	chat.Click("Delete")
	chat.See("Delete the theme sea?")
	paints(chat, onChrys, func() { chat.Type("y") })
	harness.Equal(t, "saved", savedTheme(w), "chrys")
}

func TestAFaultyThemeWarnsAndKeepsTheChoice(t *testing.T) {
	w := inTrueColour(t)
	w.WriteConfig("themes/sea.yaml", seaTheme+"variables:\n  border-color: loud\n")
	w.Setenv("CHRYS_THEME", "sea")
	chat := openChat(w)
	chat.See("The theme chrys is shown instead", "loud")
	harness.Lacks(t, chat.Raw(), onSea)
}

func TestTheThemeIsSetByScriptsAndEditors(t *testing.T) {
	w := inTrueColour(t)
	harness.Contains(t, w.Run("config", "set", "ui.theme", "drakula").Exits(1).Stderr, "did you mean dracula?")
	e := w.ACP(nil)
	session := e.NewSession()
	e.Refused(e2e.RPCBadParams, "_session/set_config_option", e2e.Object{"sessionId": session, "key": "theme", "value": "plaid"})
	e.Call("_session/set_config_option", e2e.Object{"sessionId": session, "key": "theme", "value": "nord"})
	harness.Contains(t, e.Call("_settings/options", nil).String(), `"envKey":"CHRYS_THEME","key":"theme","settingKey":"ui.theme","value":"nord"`)
	harness.Contains(t, openChat(w).Raw(), onNord)
}
