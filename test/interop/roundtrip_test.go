//go:build interop

package interop

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestToolRoundTripThroughARealServer(t *testing.T) {
	url := strings.TrimSuffix(strings.TrimRight(os.Getenv("ICODE_INTEROP_URL"), "/"), "/v1")
	if url == "" {
		url = startLlamaServer(t)
	}
	model := cmp.Or(os.Getenv("ICODE_INTEROP_MODEL"), "local")
	for _, format := range []fakemodel.Format{fakemodel.Chat, fakemodel.Responses, fakemodel.Messages} {
		for _, stream := range []string{"stream: true", "stream: false"} {
			t.Run(string(format)+" "+stream, func(t *testing.T) {
				w := harness.New(t)
				w.Profile("real", url, format, stream, "model_id: "+strconv.Quote(model), "max_output_tokens: 2048")
				w.Write("note.txt", "Buy seven lemons.\n")

				run := w.Run("run", "Read note.txt with read_file and say what it holds.", "-a", "QA", "-m", "real", "--events").OK()

				var results strings.Builder
				for _, event := range harness.EventsOf[ports.ItemStored](run) {
					if result := event.Item.Result; result != nil {
						results.WriteString(result.Text)
					}
				}
				harness.Contains(t, results.String(), "seven lemons")
				if end := harness.EventsOf[ports.TurnEnded](run)[0]; end.Answer == "" || end.Usage.Input == 0 || end.Usage.Estimated {
					t.Errorf("want an answer and the server's own token counts: %+v", end)
				}
				w.Run("run", "Once more, please.", "-a", "QA", "-s", run.Session().ID).OK()
			})
		}
	}
}

func startLlamaServer(t *testing.T) (url string) {
	model := filepath.Join(t.TempDir(), "tiny.gguf")
	harness.Must(t, os.WriteFile(model, tinyModel(), 0o644))
	free, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	port := free.Addr().(*net.TCPAddr).Port
	harness.Must(t, free.Close())

	server := exec.CommandContext(t.Context(), "llama-server", "--model", model, "--offline",
		"--host", "127.0.0.1", "--port", strconv.Itoa(port), "--ctx-size", "65536", "--parallel", "1", "--threads", "1")
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatalf("%v: install llama.cpp, or set ICODE_INTEROP_URL to a running server", err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it by then

	url = fmt.Sprintf("http://127.0.0.1:%d", port)
	harness.Eventually(t, "llama-server to load its model", func() bool {
		response, err := http.Get(url + "/health")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
	return url
}
