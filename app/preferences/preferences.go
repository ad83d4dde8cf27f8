// Package preferences checks and saves changes to the user's settings.
package preferences

import (
	"bytes"
	"context"

	"icode/app/config"
	"icode/app/themes"
	"icode/domain/egress"
	"icode/domain/settings"
	"icode/ports"
)

// Editor implements ports.SettingsEditor.
type Editor struct{ Config *config.Config }

// List implements ports.SettingsEditor.
func (e Editor) List() []ports.Setting { return e.Config.Values.List() }

// Get implements ports.SettingsEditor.
func (e Editor) Get(key string) (ports.Setting, error) { return e.Config.Values.Get(key) }

// Warnings implements ports.SettingsEditor.
func (e Editor) Warnings() []ports.Warning { return e.Config.Values.Warnings() }

// Set checks a value and saves it in the user's file. It returns the setting as
// a new Config will see it; this one keeps the values that it has read.
func (e Editor) Set(ctx context.Context, key, text string) (ports.Setting, error) {
	field, err := settings.Lookup(key)
	if err != nil {
		return ports.Setting{}, err
	}
	value, err := field.Parse(text)
	if err != nil {
		return ports.Setting{}, err
	}
	switch ports.TextKey(key) {
	case ports.DefaultAgent:
		_, err = e.Config.Profiles.Set().Find(value.Text)
	case ports.ActiveModel:
		_, err = e.Config.Catalog.Find(value.Text)
	case ports.UITheme:
		_, err = themes.Library{Config: e.Config}.Find(value.Text)
	case ports.SessionRoot:
		err = e.Config.Values.CheckFolder(e.Config.Values.ExpandHome(value))
	default:
		err = e.checkWeb(key, value)
	}
	if err != nil {
		return ports.Setting{}, err
	}
	return e.save(ctx, key, value)
}

// Unset removes a setting from the user's file, and returns it as Set does.
func (e Editor) Unset(ctx context.Context, key string) (ports.Setting, error) {
	if _, err := settings.Lookup(key); err != nil {
		return ports.Setting{}, err
	}
	return e.save(ctx, key, ports.Node{})
}

func (e Editor) save(ctx context.Context, key string, value ports.Node) (ports.Setting, error) {
	file := e.Config.Values.UserFile()
	err := e.Config.Deps.Writer.Update(ctx, file, func() ([]byte, error) {
		content, err := e.Config.Files.Read(file)
		if err != nil {
			return nil, err
		}
		edited, err := e.Config.Files.YAML.Edit(file, content, key, value)
		if err != nil {
			return nil, ports.Errorf(ports.CodeInvalidInput, "Nothing was saved: %w", err)
		}
		if bytes.Equal(edited, content) {
			return nil, nil
		}
		return append([]byte{}, edited...), nil // not nil, even if the last key is gone
	})
	if err != nil {
		return ports.Setting{}, err
	}
	return config.New(e.Config.Deps).Values.Get(key)
}

// checkWeb holds a network setting to the rules that the web tools read it by. Any other passes.
func (e Editor) checkWeb(key string, value ports.Node) error {
	_, err := egress.Parser(e.Config.Deps.ASCIIHost).Rules(func(asked ports.TextKey) string {
		if string(asked) == key {
			return value.Text
		}
		return ""
	})
	if err != nil {
		return ports.Errorf(ports.CodeInvalidInput, "Nothing was saved: %w.", err)
	}
	return nil
}
