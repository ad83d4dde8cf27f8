package chat

import (
	"reflect"
	"strings"
	"testing"

	"icode/adapters/provider/wire"
)

// Short events go through another JSON library than long ones.
func FuzzAnEventReadsTheSameWhateverItsLength(f *testing.F) {
	for _, event := range []string{
		`{"choices":[{"delta":{"content":"a\n\ud83d\ude00 \ud800"},"finish_reason":null}],"usage":{"prompt_tokens":"3"}}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":7,"function":{"name":"f","arguments":{"a":1}}}]}}]}`,
		`{"object":5,"Choices":[{"delta":{"refusal":[],"content":[{"text":"a"}]}},null],"error":null}`,
		`{"choices":[{"delta":{"content":"` + "\xff" + `","reasoning_details":[{"type":"x"},null]}}]}`,
		`{"choices":[{"delta":{"content":"cut`,
	} {
		f.Add(event)
	}
	f.Fuzz(func(t *testing.T, event string) {
		var short, long chunk
		errShort := wire.Unmarshal([]byte(event), &short)
		errLong := wire.Unmarshal([]byte(strings.Repeat(" ", 1<<12)+event), &long)
		if (errShort == nil) != (errLong == nil) || errLong == nil && !reflect.DeepEqual(short, long) {
			t.Errorf("short: %s, %v\nlong: %s, %v", wire.Raw(short), errShort, wire.Raw(long), errLong)
		}
	})
}
