package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/plugindir"
	"icode/adapters/yamldoc"
	"icode/app/plugins"
	"icode/ports"
)

type pluginsCmd struct {
	List   pluginsListCmd   `cmd:"" default:"withargs" help:"List the plugins, and what each runs."`
	Add    pluginsAddCmd    `cmd:"" help:"Show what a plugin would run, and install it."`
	Remove pluginsRemoveCmd `cmd:"" help:"Delete an installed plugin."`
}

type pluginsListCmd struct {
	JSON bool `help:"Write JSON."`
}

func (c pluginsListCmd) Perform(ctx context.Context, w *wiring) error { //nolint:unparam // kong wants the error
	w.printer.JSON = c.JSON
	cfg := w.userConfig()
	all := slices.Clone(cfg.AddOns.Installed())
	for i := range all {
		all[i].Faults = cfg.AddOns.CheckPlugin(ctx, all[i])
	}
	headless.PrintPlugins(w.printer, all)
	w.printer.Warn(cfg.AddOns.Warnings()...)
	return nil
}

type pluginsAddCmd struct {
	Source string `arg:"" help:"A folder, a zip file, or a Git URL with an optional #branch or #tag."`
	Yes    bool   `short:"y" help:"Install it without asking."`
}

func (c pluginsAddCmd) Perform(ctx context.Context, w *wiring) error {
	if strings.Trim(c.Source, `./\`) == "" && c.Source != "" { // a plugin with no manifest is named after its folder
		c.Source, _ = filepath.Abs(c.Source)
	}
	plugin, err := pluginInstaller(w).Add(ctx, c.Source, func(replaces bool) error {
		if replaces {
			fmt.Println("It replaces the installed plugin of that name.")
		}
		if !c.Yes && !agrees(ctx, "A plugin runs as you, in every project, outside the sandbox. Add it?") {
			return ports.Errorf(ports.CodeInvalidInput, "Nothing was added. Answer yes in a terminal, or pass --yes.")
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("Added %s. New sessions use it, and open ones after /rebuild.\n", plugin.Name)
	return nil
}

func pluginInstaller(w *wiring) plugins.Installer {
	return plugins.Installer{
		Reader: plugins.Reader{Files: osfs.Files{}, YAML: yamldoc.YAML{}},
		Folder: plugindir.Dir(plugins.Folder(w.home)),
		Check:  w.userConfig().AddOns.CheckPlugin,
		Show:   func(plugin ports.Plugin) { headless.PrintPlugin(w.printer, plugin) },
	}
}

// agrees asks on the terminal. With none, the answer is no.
func agrees(ctx context.Context, question string) bool {
	if !isTerminal(os.Stdin) {
		return false
	}
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return slices.Contains([]string{"y", "yes"}, answer)
	case <-ctx.Done():
		return false
	}
}

type pluginsRemoveCmd struct {
	Name string `arg:"" help:"The plugin's name."`
}

func (c pluginsRemoveCmd) Perform(w *wiring) error {
	err := plugindir.Dir(plugins.Folder(w.home)).Remove(strings.ToLower(c.Name))
	if err == nil {
		fmt.Printf("Removed %s.\n", c.Name)
	}
	return err
}
