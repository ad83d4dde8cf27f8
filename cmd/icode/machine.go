package main

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"icode/adapters/clock"
	"icode/adapters/netenv"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/app/apikey"
	"icode/app/config"
	"icode/app/gitinfo"
	"icode/ports"
)

// machine is the user's computer: their folders, settings and keys, its programs and its network.
// It holds nothing that has to be closed, and reads nothing until it is asked.
type machine struct {
	version   string
	home      string // icode's own folder
	userHome  string
	getenv    func(string) string
	processes ports.Processes
	clock     ports.Clock // the only one that app reads
	// warn reports what belongs to no session. The chat takes it over from the printer.
	warn func(ports.Warning)

	// userConfig is the configuration that applies in no project.
	userConfig  func() *config.Config
	credentials *config.Credentials
	network     *netenv.Network
	keys        func() *apikey.Keys
	reloader    *config.Reloader // nil unless the command lives long
}

func newMachine() *machine {
	userHome, _ := os.UserHomeDir()
	m := &machine{
		version: version(), home: homeFolder(userHome), userHome: userHome, getenv: os.Getenv, clock: clock.System{},
	}
	m.processes = proc.Inheriting(m.inherited)
	m.userConfig = sync.OnceValue(m.freshUserConfig)
	m.credentials = &config.Credentials{Read: m.freshUserConfig, Clock: m.clock}
	m.network, m.keys = m.newNetwork(), sync.OnceValue(m.newKeys)
	return m
}

func homeFolder(userHome string) string {
	home := os.Getenv("CHRYS_HOME")
	switch {
	case home != "":
	case runtime.GOOS == "windows" && os.Getenv("APPDATA") != "":
		home = filepath.Join(os.Getenv("APPDATA"), "chrys")
	default:
		home = filepath.Join(userHome, ".chrys")
	}
	if absolute, err := filepath.Abs(home); err == nil {
		return absolute
	}
	return home
}

// workDir resolves the value of -C, or with none the directory of the launch.
func workDir(flag string) (string, error) {
	dir, err := filepath.Abs(flag)
	if err != nil {
		return "", ports.Errorf(ports.CodeWorkingDirMissing,
			"The current directory no longer exists. Change to another one, or pass an absolute path with -C.")
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", ports.Errorf(ports.CodeOther, "Working directory does not exist: %s", flag)
	}
	if !info.IsDir() {
		return "", ports.Errorf(ports.CodeOther, "Working directory is not a directory: %s", flag)
	}
	return dir, nil
}

func (m *machine) gitReporter() gitinfo.Reporter {
	return gitinfo.Reporter{Files: osfs.Files{}, Processes: m.processes, Wait: gitinfo.StartWait}
}
