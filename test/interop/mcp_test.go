//go:build interop && linux

package interop

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPServerFromNPM(t *testing.T) {
	tools, inside := onlyLoopback(t, func() string { return installClients(t) })
	if !inside {
		return
	}
	program := filepath.Join(tools, "node_modules", "@modelcontextprotocol", "server-everything", "dist", "index.js")

	t.Run("stdio", func(t *testing.T) {
		w := harness.New(t)
		w.Run("mcp", "add", "everything", "--", "node", program, "stdio").OK()
		useEverything(t, w, func() {})
	})

	t.Run("http", func(t *testing.T) {
		w := harness.New(t)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		harness.Must(t, err)
		harness.Must(t, listener.Close())
		w.Setenv("PORT", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
		start := func() *harness.Process {
			server := w.Launch(node(w, program, "streamableHttp"))
			server.Await("the server to listen", func() bool { return strings.Contains(server.Stderr(), "listening") })
			return server
		}
		server := start()
		w.Run("mcp", "add", "everything", fmt.Sprintf("http://%s/mcp", listener.Addr())).OK()
		useEverything(t, w, func() {
			server.Signal(os.Kill)
			server.Wait()
			start()
		})
	})
}

// useEverything calls a tool of each sort, does something meanwhile, and calls once more.
func useEverything(t *testing.T, w *harness.World, meanwhile func()) {
	done := make(chan struct{})
	model := w.Model(fake.Messages, fake.Reply(
		fake.Call("get-sum", fake.Args{"a": 2, "b": 3}),
		fake.Call("get-tiny-image", nil),
		fake.Call("get-structured-content", fake.Args{"location": "Chicago"}),
		fake.Call("get-resource-links", fake.Args{"count": 1}),
		fake.Call("trigger-long-running-operation", fake.Args{"duration": 0.4, "steps": 2}),
		fake.Call("args-prompt", fake.Args{"city": "Oslo"}),
		fake.Call("mcp_everything_read_resource", fake.Args{"uri": "demo://resource/dynamic/text/1"}),
		fake.Call("get-roots-list", nil),
		fake.Call("trigger-elicitation-request", nil),
	), fake.Reply(fake.Stall(done), fake.Call("echo", fake.Args{"message": "still here"})), fake.Say("Done."))
	w.Profile("fake", model.URL, fake.Messages, "vision: true")
	harness.Contains(t, w.Run("mcp", "test").OK().Stdout, "everything works", "echo")

	process := w.Start("run", "Go", "-a", "Code", "--events")
	process.Await("the first results", func() bool { return len(model.Requests()) == 2 })
	meanwhile()
	close(done)
	run := process.Wait().OK()

	last := model.Requests()[2]
	for i, want := range []string{
		"is 5", "image", `"temperature"`, "[Resource demo://", "completed", "Oslo",
		"Resource 1", "file://" + w.Dir, "nobody is there to ask", "Echo: still here",
	} {
		harness.Contains(t, last.Texts(fake.Tool)[i], want)
	}
	harness.Equal(t, "times that the structured result is given", strings.Count(last.Texts(fake.Tool)[2], "temperature"), 1)
	harness.Contains(t, string(last.Body), "image/png", "says of its tools")
	harness.Contains(t, run.Stdout, "1 of 2")
	harness.Lacks(t, run.Stdout+run.Stderr, "mcp_failed", "mcp_tools")
}
