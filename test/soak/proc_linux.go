package soak

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// processes lists the children of a process, zombies included, and all others that were started in a home.
func processes(pid int, home string) (found []string) {
	self := strconv.Itoa(pid)
	folders, _ := filepath.Glob("/proc/[0-9]*") // the pattern is sound
	for _, folder := range folders {
		stat, err := os.ReadFile(folder + "/stat")
		end := strings.LastIndexByte(string(stat), ')')
		if err != nil || end < 0 || filepath.Base(folder) == self {
			continue
		}
		parent := strings.Fields(string(stat[end+1:]))[1]
		environment, _ := os.ReadFile(folder + "/environ") // another user's is not ours
		if parent == self || strings.Contains(string(environment), "HOME="+home+"\x00") {
			found = append(found, string(stat[:end+3]))
		}
	}
	return found
}

// ended says whether a listed process has gone. Nothing may reap an orphan in a container.
func ended(process string) bool {
	pid, _, _ := strings.Cut(process, " ")
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err != nil || strings.Contains(string(stat), ") Z ")
}

// descriptors lists what a process has open.
func descriptors(pid int) (targets []string) {
	links, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/fd/*") // the pattern is sound
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}
