package transport

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEventsAreFoundHoweverAServerFramesThem(t *testing.T) {
	for stream, want := range map[string]string{
		"event: a\ndata: {1}\n\ndata:{2}\n\ndata: [DONE]\n\n":       "a{1} {2} end",
		"event: a\r\ndata: {}\r\n\r\ndata: {}\r\n\r\n":              "a{} {}",
		"event: a\rdata: {}\r\rdata: {\rdata: }\r\r":                "a{} {\n}",
		"event: a\ndata: {}\nevent: b\ndata: {}\ndata: [DONE]":      "a{} b{} end",
		": ping\n\nid: 1\nretry: 5\ndata: ping\n\ndata\n\ndata: {}": "{}",
		"data: {\ndata: \"a\": 1\n: ping\ndata: }\n\n":              "{\n\"a\": 1\n}",
		"event: a\ndata\ndata: {}\n\n":                              "a{}",
		"event: ping\n\ndata: {\"cut":                               `{"cut`,
		"event: error\ndata: Overloaded\n\ndata: {}\n\n":            "Overloaded",
	} {
		for _, body := range []io.Reader{strings.NewReader(stream), iotest.OneByteReader(strings.NewReader(stream))} {
			var got []string
			for event, err := range streamEvents(bufio.NewReader(body)) {
				switch {
				case err != nil:
					got = append(got, err.Error())
				case event.End:
					got = append(got, "end")
				default:
					got = append(got, fmt.Sprintf("%s%s", event.Name, event.Data))
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%q: got %q, want %q", stream, got, want)
			}
		}
	}
}
