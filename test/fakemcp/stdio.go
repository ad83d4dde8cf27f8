package fakemcp

import (
	"encoding/json"
	"fmt"
	"os"
)

const command = "serve-fake-mcp"

// Args makes the test binary the server, if its TestMain calls ServeIfAsked.
func (c Config) Args() []string {
	config, _ := json.Marshal(c) // tests write only JSON values
	return []string{command, string(config)}
}

// ServeIfAsked does not return in a process that was started with Config.Args.
func ServeIfAsked() {
	if len(os.Args) < 3 || os.Args[1] != command {
		return
	}
	var server Server
	if err := json.Unmarshal([]byte(os.Args[2]), &server.Config); err != nil {
		panic(err)
	}
	fmt.Println("A banner, which is not JSON-RPC")
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var m message
		if in.Decode(&m) != nil {
			os.Exit(0)
		}
		server.handle(m, func(reply Object) { _ = out.Encode(reply) })
	}
}
