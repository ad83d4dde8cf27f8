package palette

import (
	"strings"

	"icode/ports"
)

// Default names the theme that is shown when no other is chosen.
const Default = "chrys"

// ANSIName names the theme for terminals with sixteen colours.
const ANSIName = "chrys-ansi"

type builtin struct {
	name        string
	light, ansi bool
	// base has a value for each of the first fields, and more has pairs of a name and a value.
	base, more string
}

// builtins follow the well-known schemes of their names, with the colours that
// would be hard to read as text made lighter or darker.
func builtins() []builtin {
	return []builtin{
		// primary secondary accent success warning error foreground background surface panel
		{
			name: Default, base: "#f0b860 #7fb4e8 #c79bf0 #87cf87 #e8c860 #f08080 #dcdcdc #121212 #1e1e1e #262626",
			more: "diff-added-background #14301c diff-removed-background #3c1a1c code-string #a5d08a code-number #f0a878 code-type #70cfc8",
		},
		{
			name: "chrys-light", light: true, base: "#935400 #1a5fa8 #7a3fb8 #1f6f30 #7a6000 #b42828 #262626 #fbfaf7 #f1efe9 #e9e6de",
			more: "code-number #a84410 code-type #0b6e6a",
		},
		{name: "chrys-legacy", base: "#af87ff #5fafd7 #ff87d7 #5fd787 #ffaf5f #ff8787 #e4e4e4 #1c1c1c #262626 #303030"},
		{name: ANSIName, ansi: true, base: "ansi_yellow ansi_cyan ansi_magenta ansi_green ansi_yellow ansi_red"},
		{name: "catppuccin-latte", light: true, base: "#7a30dc #1856d4 #a02f86 #2a6c1c #8a5510 #b90e32 #43465e #eff1f5 #e6e9ef #dce0e8"},
		{name: "catppuccin-mocha", base: "#cba6f7 #89b4fa #f5c2e7 #a6e3a1 #f9e2af #f38ba8 #cdd6f4 #1e1e2e #28283b #313244"},
		{name: "dracula", base: "#bd93f9 #8be9fd #ff79c6 #50fa7b #ffb86c #ff8080 #f8f8f2 #282a36 #2f3140 #353747"},
		{name: "gruvbox", base: "#fabd2f #8bab9f #d792a5 #b8bb26 #fe8019 #fc7f70 #ebdbb2 #282828 #32302f #3c3836"},
		{name: "gruvbox-light", light: true, base: "#a33603 #076678 #8f3f71 #64600c #80540e #9d0006 #3c3836 #fbf1c7 #f2e5bc #ebdbb2"},
		{name: "monokai", base: "#e6db74 #66d9ef #b68eff #a6e22e #fd971f #fb74a4 #f8f8f2 #272822 #2f3029 #37382f"},
		{name: "nord", base: "#88c0d0 #9ab4cd #c7aac2 #a3be8c #ebcb8b #dba5aa #eceff4 #2e3440 #353c4a #3b4252"},
		{name: "solarized-dark", base: "#4fa4de #35ada4 #9599d8 #96aa26 #c39a1e #ea7b79 #b4c0c0 #002b36 #03313c #073642"},
		{name: "solarized-light", light: true, base: "#1c689e #1c6f69 #575ca8 #5c6a00 #7f6000 #b92926 #3b4f56 #fdf6e3 #f5efdc #eee8d5"},
		{name: "tokyo-night", base: "#7aa2f7 #7dcfff #bb9af7 #9ece6a #e0af68 #f7768e #c0caf5 #1a1b26 #202331 #292e42"},
	}
}

func (b builtin) theme() ports.Theme {
	theme := ports.Theme{Name: b.name, Light: b.light, ANSI: b.ansi, Values: map[string]string{}}
	fields, more := Fields(), strings.Fields(b.more)
	for i, value := range strings.Fields(b.base) {
		theme.Values[fields[i].Name] = value
	}
	for i := 0; i < len(more); i += 2 {
		theme.Values[more[i]] = more[i+1]
	}
	return theme
}

// Builtins lists the themes that come with icode.
func Builtins() (themes []ports.Theme) {
	for _, b := range builtins() {
		themes = append(themes, b.theme())
	}
	return themes
}

// Builtin finds one of them by name, in any letter case.
func Builtin(name string) (ports.Theme, bool) {
	if strings.EqualFold(name, "chrys-dark") {
		name = Default
	}
	for _, b := range builtins() {
		if strings.EqualFold(b.name, name) {
			return b.theme(), true
		}
	}
	return ports.Theme{}, false
}

// DefaultTheme is the theme that Default names.
func DefaultTheme() ports.Theme { return builtins()[0].theme() }

// StandIn finds the built-in that is nearest to a theme which only iCode has.
func StandIn(name string) (ports.Theme, bool) {
	return Builtin(map[string]string{
		"textual-dark": Default, "textual-light": "chrys-light", "textual-ansi": "chrys-ansi",
		"flexoki": "gruvbox", "atom-one-dark": "tokyo-night", "atom-one-light": "chrys-light",
		"rose-pine": "catppuccin-mocha", "rose-pine-moon": "catppuccin-mocha", "rose-pine-dawn": "catppuccin-latte",
		"catppuccin-frappe": "catppuccin-mocha", "catppuccin-macchiato": "catppuccin-mocha",
	}[strings.ToLower(name)])
}
