package config

import (
	"path/filepath"

	"icode/ports"
)

// OtherHomes implements ports.Config.
func (c *Config) OtherHomes() (homes ports.OtherHomes) {
	if c.Settings().Bool(ports.ReadClaude) {
		homes.Claude = c.ClaudeHome()
	}
	if c.Settings().Bool(ports.ReadKiki) {
		homes.Kiki = c.KikiHome()
	}
	return homes
}

// ClaudeHome is Claude Code's folder, whatever the setting says.
func (c *Config) ClaudeHome() string { return c.OtherFolder("CLAUDE_CONFIG_DIR", ".claude") }

// KikiHome is Kiki's folder, whatever the setting says.
func (c *Config) KikiHome() string { return c.OtherFolder("KIKI_HOME", ".kiki") }

// OtherFolder is the folder that a variable names, or else the usual one below the user's home. A relative
// one starts at the home too: from the working directory, it would let a repository's files pass for the user's.
func (c *Config) OtherFolder(variable, usual string) string {
	folder := c.Deps.Getenv(variable)
	switch {
	case filepath.IsAbs(folder):
		return filepath.Clean(folder)
	case c.Deps.UserHome == "":
		return ""
	case folder == "":
		folder = usual
	}
	return ports.AbsPath(c.Deps.UserHome, c.Deps.UserHome, folder)
}

// OtherInstructions implements ports.Config.
func (c *Config) OtherInstructions() (files ports.InstructionFiles) {
	homes := c.OtherHomes()
	for _, path := range []string{filepath.Join(homes.Claude, "CLAUDE.md"), filepath.Join(homes.Kiki, "AGENTS.md")} {
		if !filepath.IsAbs(path) { // it is turned off
			continue
		}
		if _, err := c.Deps.Files.Lstat(path); err == nil {
			files.User = append(files.User, path)
		}
	}
	for _, path := range c.projectPlaces(".claude/CLAUDE.md") {
		if c.Trusts(ports.PartAgents, path) {
			files.Project = append(files.Project, path)
		}
	}
	return files
}
