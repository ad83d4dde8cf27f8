package history_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"icode/domain/history"
	"icode/ports"
)

func origin(model string) ports.Origin {
	return ports.Origin{Format: ports.FormatMessages, BaseURL: "https://models.test", ModelID: model}
}

func user(text string) ports.Item { return ports.Item{User: &ports.UserMessage{Text: text}} }

func reply(parts ...ports.Part) ports.Item {
	return ports.Item{Reply: &ports.Reply{Parts: parts, Origin: origin("a")}}
}

func result(id, text string) ports.Item {
	return ports.Item{Result: &ports.ToolResult{CallInfo: ports.CallInfo{ID: id}, Output: ports.Output{Text: text}, Status: ports.CallOK}}
}

func omit(kind ports.Omission) ports.Item { return ports.Item{Notice: &ports.Notice{Omit: kind}} }

func text(s string) ports.Part { return ports.Part{Kind: ports.PartText, Text: s} }

func thought(s string) ports.Part {
	return ports.Part{Kind: ports.PartReasoning, Text: s, Opaque: json.RawMessage(`"signed"`)}
}

func call(id, name, arguments string) ports.Part {
	return ports.Part{Kind: ports.PartCall, Call: &ports.ToolCall{ID: id, Name: name, Arguments: arguments}}
}

func picture() ports.Item {
	return ports.Item{User: &ports.UserMessage{Images: []ports.Image{{MediaType: "image/png", Data: []byte{1}}}}}
}

// sketch spells messages briefly: "role:part,part | role:part".
func sketch(messages []ports.Message) string {
	var lines []string
	for _, message := range messages {
		var parts []string
		for _, part := range message.Parts {
			switch part.Kind {
			case ports.PartText:
				parts = append(parts, part.Text[:min(len(part.Text), 25)])
			case ports.PartCall:
				parts = append(parts, part.Call.Name+part.Call.Arguments)
			default:
				parts = append(parts, "<"+string(part.Kind)+">")
			}
		}
		lines = append(lines, string(message.Role)+message.CallID+":"+strings.Join(parts, ","))
	}
	return strings.Join(lines, " | ")
}

func TestMessages(t *testing.T) {
	same := history.Target{Origin: origin("a"), Vision: true}
	other := history.Target{Origin: origin("b")}
	for _, c := range []struct {
		name   string
		target history.Target
		items  []ports.Item
		want   string
	}{
		{"results follow in call order", same,
			[]ports.Item{user("q"), reply(call("1", "a", "{}"), call("2", "b", "{}")), result("2", "two"), result("1", "one")},
			"user:q | assistant:a{},b{} | tool1:one | tool2:two"},
		{"an unanswered call is interrupted", same,
			[]ports.Item{user("q"), reply(call("1", "a", "{}")), user("again")},
			"user:q | assistant:a{} | tool1:This call was interrupted | user:again"},
		{"a result without its call is dropped", same, []ports.Item{user("q"), {}, result("9", "x")}, "user:q"},
		{"blank replies vanish and blank results are named", same,
			[]ports.Item{user("q"), reply(text(" \n")), reply(thought("hm")), reply(text(""), call("1", "a", "")), result("1", "")},
			"user:q | assistant:a{} | tool1:(no output)"},
		{"broken names and arguments are mended", same,
			[]ports.Item{user("q"), reply(call("1", "fs.read file", `{"path":"a`), call("2", "", `"{\"k\":1}"`)), result("1", "e"), result("2", "e")},
			`user:q | assistant:fs_read_file{},unnamed{"k":1} | tool1:e | tool2:e`},
		{"reasoning returns to its origin", same,
			[]ports.Item{user("q"), reply(thought("hm"), text("a"))}, "user:q | assistant:<reasoning>,a"},
		{"reasoning goes to no other model", other,
			[]ports.Item{user("q"), reply(thought("hm"), text("a"))}, "user:q | assistant:a"},
		{"refused reasoning stays out, and later reasoning is kept", same,
			[]ports.Item{user("q"), reply(thought("hm"), text("a")), omit(ports.OmitReasoning), reply(thought("hm"), text("b"))},
			"user:q | assistant:a | assistant:<reasoning>,b"},
		{"images are named for a model without vision", other, []ports.Item{picture()}, "user:[An image was left out he"},
		{"refused images stay out", same,
			[]ports.Item{picture(), omit(ports.OmitImages), picture()}, "user:[An image was left out he | user:<image>"},
		{"the model never speaks first", same, []ports.Item{{}, reply(text("a"))}, "user:(The start of this conver | assistant:a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for i := range c.items {
				c.items[i].Seq = i + 1
			}
			if got := sketch(history.Messages(c.items, c.target)); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAnyConversationGivesAValidRequestThatOnlyGrows(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		var items []ports.Item
		add := func(item ports.Item) {
			item.Seq = len(items) + 1
			items = append(items, item)
		}
		var before []ports.Message
		for range 8 {
			add(user(pick("q", " ")))
			parts := []ports.Part{thought(pick("", "hm")), text(pick("", "\n", "a"))}
			for range random.IntN(4) {
				parts = append(parts, call(
					pick("", "x", "x", "functions.read:0", "call00001", strings.Repeat("z", 50)),
					pick("", "read", "读", strings.Repeat("n", 70)),
					pick("", "null", "[]", `{"a":1}`, `{"a`, "{}{}", "{\"a\":\"\xff\"}")))
			}
			admitted := history.Admit(*reply(parts...).Reply, items)
			add(ports.Item{Reply: &admitted})
			for _, c := range admitted.Calls() {
				if random.IntN(4) > 0 {
					add(result(c.ID, pick("", "out")))
				}
			}
			messages := history.Messages(items, history.Target{Origin: origin("a")})
			if err := validate(messages); err != nil {
				t.Fatalf("seed %d: %v in %s", seed, err, sketch(messages))
			}
			if len(before) > 0 && !reflect.DeepEqual(before, messages[:len(before)]) {
				t.Fatalf("seed %d: the start of the request changed", seed)
			}
			before = messages
		}
		if foreign := history.Messages(items, history.Target{Origin: origin("b")}); strings.Contains(sketch(foreign), "functions.") {
			t.Fatalf("seed %d: another model was sent an id that it may refuse: %s", seed, sketch(foreign))
		}
		add(omit(ports.OmitStructure))
		retold := history.Messages(items, history.Target{Origin: origin("a")})
		if !reflect.DeepEqual(retold, history.Retell(before)) || validate(retold) != nil || history.Holds(retold, ports.OmitStructure) {
			t.Fatalf("seed %d: retold as %s", seed, sketch(retold))
		}
	}
}

func TestAModelGetsItsOwnCallIDsBackAndNoneTwice(t *testing.T) {
	var items []ports.Item
	for _, id := range []string{"functions.read:0", " functions.read:7", "functions.read:0", "a.b"} {
		admitted := history.Admit(*reply(call(id, "read", "{}")).Reply, items)
		items = append(items, ports.Item{Seq: len(items) + 1, Reply: &admitted}, result(admitted.Calls()[0].ID, "out"))
	}
	var got []string
	for _, message := range history.Messages(items, history.Target{Origin: origin("a")}) {
		if message.Role == ports.RoleTool && !message.Failed {
			got = append(got, message.CallID)
		}
	}
	if want := "functions.read:0 functions.read:7 functions.read:2 call00004"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func validate(messages []ports.Message) error {
	id, name := regexp.MustCompile(`^([\w-]{1,40}|functions\.read:\d+)$`), regexp.MustCompile(`^[\w-]{1,64}$`)
	used := map[string]bool{}
	var awaited []string
	for _, message := range messages {
		if len(message.Parts) == 0 || (len(awaited) > 0) != (message.Role == ports.RoleTool) {
			return fmt.Errorf("a misplaced or empty %s message", message.Role)
		}
		if message.Role == ports.RoleTool {
			if message.CallID != awaited[0] {
				return fmt.Errorf("result %s is out of order", message.CallID)
			}
			awaited = awaited[1:]
		}
		for _, part := range message.Parts {
			if part.Kind == ports.PartText && strings.TrimSpace(part.Text) == "" {
				return fmt.Errorf("blank text from %s", message.Role)
			}
			if c := part.Call; c != nil {
				var object map[string]json.RawMessage
				if used[c.ID] || !id.MatchString(c.ID) || !name.MatchString(c.Name) || json.Unmarshal([]byte(c.Arguments), &object) != nil || object == nil {
					return fmt.Errorf("bad call %+v", *c)
				}
				used[c.ID], awaited = true, append(awaited, c.ID)
			}
		}
	}
	return nil
}

func TestWasCut(t *testing.T) {
	request := ports.Request{System: strings.Repeat("word", 8000)}
	for counted, want := range map[int]bool{2050: true, 7000: false, 4500: false, 100: false} {
		if sent, cut := new(history.Scale).WasCut(request, ports.Usage{Input: counted}); cut != want || sent != 8000 {
			t.Errorf("%d counted: sent %d, cut %v", counted, sent, cut)
		}
	}
}
