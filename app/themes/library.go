// Package themes reads, saves and chooses the themes of the terminal UI.
package themes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/config"
	"icode/domain/palette"
	"icode/ports"
)

// Library is the built-in themes and the user's.
type Library struct{ Config *config.Config }

func (l Library) folder() string { return filepath.Join(l.Config.Deps.Home, "themes") }

// Applied is the theme that the settings name, or else the default. It opens no
// other theme's file, and for a built-in none at all.
func (l Library) Applied() (ports.Theme, []ports.Warning) {
	return l.themeToShow(l.Config.Settings().Text(ports.UITheme))
}

func (l Library) themeToShow(name string) (ports.Theme, []ports.Warning) {
	theme, err := l.Find(name)
	if err == nil {
		if err = palette.Check(theme); err == nil {
			return theme, nil
		}
		err = fmt.Errorf("%s: %w", theme.Path, err)
	}
	return palette.DefaultTheme(), []ports.Warning{
		ports.Warnf("invalid_theme", "The theme %s is shown instead: %v", palette.Default, err),
	}
}

// Find takes a theme by its name.
func (l Library) Find(name string) (ports.Theme, error) {
	if theme, ok := palette.Builtin(name); ok {
		return theme, nil
	}
	var fault error
	for _, path := range l.themeFilesOf(name) {
		theme, _, err := l.readTheme(path)
		if err == nil {
			return theme, nil
		}
		fault = cmp.Or(fault, err)
	}
	if fault != nil {
		return ports.Theme{}, fault
	}
	if theme, ok := palette.StandIn(name); ok {
		return theme, nil
	}
	var names []string
	for _, theme := range l.themes().Themes {
		names = append(names, theme.Name)
	}
	return ports.Theme{}, ports.Errorf(ports.CodeInvalidInput, "There is no theme %.100q%s", name,
		cmp.Or(ports.DidYouMean(name, names), ". The themes are "+strings.Join(names, ", ")+"."))
}

func themeName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// themeFiles is sorted by name, and for one name has .yaml before .yml.
func (l Library) themeFiles() ([]string, []ports.Warning) {
	paths, warnings := l.Config.Files.YAMLFiles(l.folder())
	slices.SortStableFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.ToLower(themeName(a)), strings.ToLower(themeName(b))), len(b)-len(a))
	})
	return paths, warnings
}

func (l Library) themeFilesOf(name string) []string {
	paths, _ := l.themeFiles() // the list of themes has the warnings
	return slices.DeleteFunc(paths, func(path string) bool { return !strings.EqualFold(themeName(path), name) })
}

func (l Library) readTheme(path string) (ports.Theme, []ports.Warning, error) {
	if err := palette.CheckName(themeName(path)); err != nil {
		return ports.Theme{}, nil, ports.Node{File: path}.Errorf("%v; rename the file", err)
	}
	document, err := l.Config.Files.Parse(path)
	if err != nil {
		return ports.Theme{}, nil, err
	}
	document.File = path
	return palette.Decode(themeName(path), document)
}

func (l Library) themes() ports.ThemeList {
	paths, warnings := l.themeFiles()
	list := ports.ThemeList{Themes: palette.Builtins(), Warnings: warnings}
	for _, path := range paths {
		theme, warnings, err := l.readTheme(path)
		if last := list.Themes[len(list.Themes)-1]; err == nil && strings.EqualFold(last.Name, theme.Name) {
			err = fmt.Errorf("%s: %s has the same name; rename one of them", path, filepath.Base(last.Path))
		}
		if err != nil {
			list.Warnings = append(list.Warnings, ports.Warnf("invalid_theme", "A theme file is skipped: %v", err))
			continue
		}
		list.Themes, list.Warnings = append(list.Themes, theme), append(list.Warnings, warnings...)
	}
	return list
}
