package config

import (
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"icode/ports"
)

// Reloader keeps the agents of every Config that shares it up to date, in a
// process that lives long. A nil one watches nothing and remembers nothing.
type Reloader struct {
	// Watcher must call Changed.
	Watcher ports.Watcher
	Clock   ports.Clock

	generation atomic.Int64
	mu         sync.Mutex
	good       map[string]map[string]*agentRead // by root, then by file
	listeners  map[*func()]bool
	watched    map[string]map[string]bool // by path, the checkouts that it is watched for
	rescans    []rescan                   // of this generation
}

// Changed has each Config read its agents again when next asked, and tells the listeners.
func (r *Reloader) Changed() {
	r.mu.Lock()
	r.generation.Add(1)
	r.rescans = nil
	listeners := slices.Collect(maps.Keys(r.listeners))
	r.mu.Unlock()
	for _, listener := range listeners {
		(*listener)()
	}
}

// Listen calls listener after each change, until stop is called.
func (r *Reloader) Listen(listener func()) (stop func()) {
	if r == nil {
		return func() {}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listeners == nil {
		r.listeners = map[*func()]bool{}
	}
	r.listeners[&listener] = true
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.listeners, &listener)
	}
}

func (r *Reloader) add(checkout, path string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.watched == nil {
		r.watched = map[string]map[string]bool{}
	}
	if r.watched[path] == nil {
		r.watched[path] = map[string]bool{}
	}
	r.watched[path][checkout] = true
	return r.Watcher.Add(path)
}

// Unwatch ends the watches that only one checkout needs. A Config of it that is
// still in use reads its agents, and so watches them, again when next asked.
func (r *Reloader) Unwatch(checkout string) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.generation.Add(1)
	r.rescans = nil
	for path, checkouts := range r.watched {
		delete(checkouts, checkout)
		if len(checkouts) == 0 {
			delete(r.watched, path)
			delete(r.good, path)
			r.Watcher.Remove(path)
		}
	}
}

// rescan is one reading of the agents after a change, for every Config with the same inputs.
type rescan struct {
	inputs scanInputs
	result func() *agentScan
}

// scanInputs is all that a scan depends on beside the disk.
type scanInputs struct {
	dir      string
	roots    []agentRoot
	settings ports.Settings
}

// rescan calls scan unless another Config has done so for the same inputs since the last change.
func (r *Reloader) rescan(inputs scanInputs, scan func() *agentScan) *agentScan {
	r.mu.Lock()
	i := slices.IndexFunc(r.rescans, func(other rescan) bool { return reflect.DeepEqual(other.inputs, inputs) })
	if i < 0 {
		i, r.rescans = len(r.rescans), append(r.rescans, rescan{inputs, sync.OnceValue(scan)})
	}
	result := r.rescans[i].result
	r.mu.Unlock()
	return result()
}

func (r *Reloader) now() int64 {
	if r == nil {
		return 0
	}
	return r.generation.Load()
}

// lastGood is what the files of a root held when they were last read. Nothing changes the map.
func (r *Reloader) lastGood(root string) map[string]*agentRead {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.good[root]
}

// fileStamp stays the same for as long as a file need not be read again. The zero one promises nothing.
type fileStamp struct {
	source                    ports.AgentSource
	mode                      fs.FileMode
	size, written, generation int64
}

// clockTick is the coarsest that file systems keep. A younger file could change again and keep its time.
const clockTick = 2 * time.Second

// stamp comes before a file is read. It does not rely on the watcher, which is late and misses links.
func (s scanner) stamp(root agentRoot, path string) fileStamp {
	if s.config.Deps.Reloader == nil {
		return fileStamp{}
	}
	info, err := s.config.Files.Files.Stat(path)
	if err != nil || s.config.Deps.Reloader.Clock.Now().Sub(info.ModTime()) < clockTick {
		return fileStamp{}
	}
	return fileStamp{root.source, info.Mode(), info.Size(), info.ModTime().UnixNano(), s.config.Deps.Reloader.now()}
}

// keepGood puts the last good version in the place of each file of a root that has broken.
func (r *Reloader) keepGood(root string, files []agentRead) (warnings []ports.Warning) {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	good := make(map[string]*agentRead, len(files))
	for i := range files {
		file := &files[i]
		if last, found := r.good[root][file.Profile.Path]; found && file.Err != nil {
			warnings = append(warnings, ports.Warnf("invalid_file",
				"The last good version of the agent %s stays in use: %v", last.Profile.Name, file.Err))
			*file = *last
		}
		if file.Err == nil && !file.ignored {
			good[file.Profile.Path] = file
		}
	}
	if r.good == nil {
		r.good = map[string]map[string]*agentRead{}
	}
	r.good[root] = good
	return warnings
}

// watch comes before a path is read, so that no change falls in between.
func (s scanner) watch(scan *agentScan, path string) {
	r := s.config.Deps.Reloader
	if r == nil {
		return
	}
	if err := r.add(s.config.Project.Checkout, path); err != nil {
		scan.unread = distinct(scan.unread, []ports.Warning{
			ports.Warnf("watch_failed", "Agent files are not watched (%v). Use /rebuild after you change one.", err),
		})
	}
}
