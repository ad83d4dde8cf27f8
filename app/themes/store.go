package themes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"icode/app/config"
	"icode/domain/palette"
	"icode/domain/settings"
	"icode/ports"
)

// Store implements ports.Themes.
type Store struct {
	// Config makes a Config that has read nothing yet.
	Config func() *config.Config
	// Settings saves the choice of a theme.
	Settings func() ports.SettingsEditor
	Private  ports.PrivateFiles
}

// List implements ports.Themes.
func (t Store) List() ports.ThemeList {
	l := Library{t.Config()}
	list := l.themes()
	applied, warnings := l.Applied()
	list.Applied, list.Warnings = applied, append(list.Warnings, warnings...)
	return list
}

// Choose implements ports.Themes.
func (t Store) Choose(ctx context.Context, name string) (ports.Theme, []ports.Warning, error) {
	l := Library{t.Config()}
	chosen, err := l.Find(name)
	if err != nil {
		return ports.Theme{}, nil, err
	}
	saved, err := t.Settings().Set(ctx, string(ports.UITheme), chosen.Name)
	if err != nil {
		return ports.Theme{}, nil, err
	}
	shown, warnings := l.themeToShow(chosen.Name)
	return shown, append(warnings, settings.Overridden(saved)...), nil
}

// lockThemes runs work while no other process changes a theme.
func (l Library) lockThemes(ctx context.Context, work func() error) error {
	return l.Config.Deps.Writer.Update(ctx, l.folder(), func() ([]byte, error) { return nil, work() })
}

// Save implements ports.Themes.
func (t Store) Save(
	ctx context.Context, loaded ports.Theme, name string, values map[string]string,
) (saved ports.Theme, err error) {
	l := Library{t.Config()}
	err = l.lockThemes(ctx, func() error {
		path, err := l.themePath(loaded, name)
		if err != nil {
			return err
		}
		var content []byte
		if saved, content, err = l.reviseTheme(loaded, path, values); err != nil {
			return err
		}
		return t.Private.WritePrivate(path, content)
	})
	if err != nil {
		return ports.Theme{}, ports.Errorf(ports.CodeInvalidInput, "Nothing was saved: %w", err)
	}
	return saved, nil
}

func (l Library) themePath(loaded ports.Theme, name string) (string, error) {
	if err := palette.CheckName(name); err != nil {
		return "", err
	}
	if loaded.Path != "" && name == loaded.Name {
		return loaded.Path, nil
	}
	if taken := l.themeFilesOf(name); len(taken) > 0 {
		return "", fmt.Errorf("%s exists already; choose another name", filepath.Base(taken[0]))
	}
	return filepath.Join(l.folder(), name+".yaml"), nil
}

// reviseTheme starts from the loaded theme's file as it now is, so that comments,
// other programs' variables and edits made meanwhile are kept. A copy can do without them.
func (l Library) reviseTheme(loaded ports.Theme, path string, values map[string]string) (ports.Theme, []byte, error) {
	var content []byte
	var document ports.Node
	var err error
	if loaded.Path != "" {
		if content, err = l.Config.Files.Read(loaded.Path); err == nil {
			document, err = l.Config.Files.YAML.Parse(loaded.Path, content)
		}
		if err == nil && len(content) > 0 {
			_, _, err = palette.Decode(loaded.Name, document)
		}
	}
	if err != nil && path == loaded.Path {
		return ports.Theme{}, nil, err
	}
	if err != nil || len(content) == 0 {
		content, document = nil, palette.Document(loaded)
	}
	document = palette.Revise(document, loaded.Values, values)
	document.File = path
	theme, _, err := palette.Decode(themeName(path), document)
	if err = cmp.Or(err, palette.Check(theme)); err != nil {
		return theme, nil, err
	}
	content, err = l.Config.Files.YAML.Rewrite(path, content, document)
	return theme, content, err
}

// Delete implements ports.Themes.
func (t Store) Delete(ctx context.Context, name string) error {
	l := Library{t.Config()}
	theme, err := l.Find(name)
	if err != nil {
		return err
	}
	if theme.Path == "" {
		return ports.Errorf(ports.CodeInvalidInput, "The theme %s is built in, and cannot be deleted.", theme.Name)
	}
	err = l.lockThemes(ctx, func() error { return t.Private.Remove(theme.Path) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	setting := l.Config.Values.All()[string(ports.UITheme)]
	if setting.Source == ports.FromUser && strings.EqualFold(setting.Value.Text, name) {
		_, err = t.Settings().Unset(ctx, setting.Key)
		return err
	}
	return nil
}
