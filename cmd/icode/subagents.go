package main

import (
	"strconv"

	"icode/adapters/acpclient"
	"icode/ports"
)

func (w *wiring) externalAgents() ports.ExternalAgents {
	return acpclient.Client{
		Getenv:   func(name string) string { return w.userConfig().Values.Getenv(name) },
		UserHome: w.userHome,
		Version:  w.version,
	}
}

// depth is how many agents stand above this process, if another icode has started it.
func (w *wiring) depth() int {
	depth, _ := strconv.Atoi(w.getenv(ports.DepthVariable))
	return max(0, depth)
}
