package main

import (
	"strconv"

	"icode/adapters/acpclient"
	"icode/ports"
)

func (m *machine) externalAgents() ports.ExternalAgents {
	return acpclient.Client{
		Getenv:   func(name string) string { return m.userConfig().Values.Getenv(name) },
		UserHome: m.userHome,
		Version:  m.version,
	}
}

// depth is how many agents stand above this process, if another icode has started it.
func (m *machine) depth() int {
	depth, _ := strconv.Atoi(m.getenv(ports.DepthVariable))
	return max(0, depth)
}
