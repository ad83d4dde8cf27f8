package history_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"icode/domain/history"
	"icode/ports"
)

func TestAGrowingConversationGivesTheMessagesAndSizeOfAWholeOne(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var growing history.Growing
		var scale history.Scale
		var items []ports.Item
		for n := range 40 {
			id, long := fmt.Sprint("c", n), strings.Repeat("x", 500)
			compaction := func(kind ports.CompactionKind) []ports.Item {
				return []ports.Item{{Compaction: &ports.Compaction{Kind: kind, Through: len(items), Text: "so far", Clip: 50 * (n % 2)}}}
			}
			step := []ports.Item{reply(thought("hm"), call(id, "read", "{}")), result(id, long)}
			choices := [][]ports.Item{
				step, step, step, step, {user("q")}, {picture()}, {reply(text("a"))},
				{omit(ports.OmitImages)}, {omit(ports.OmitReasoning)}, compaction(ports.CompactMasked), compaction(ports.CompactNote),
				{omit(ports.OmitStructure)},
			}
			for _, item := range choices[random.IntN(len(choices))] {
				item.Seq = len(items) + 1
				if items = append(items, item); random.IntN(3) == 0 {
					continue
				}
				target := history.Target{Origin: origin("a"), Vision: n < 35}
				got, want := growing.Messages(items, target), history.Messages(items, target)
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d:\n got %s\nwant %s", seed, sketch(got), sketch(want))
				}
				if request := (ports.Request{System: "Help.", Messages: got}); scale.Tokens(request) != new(history.Scale).Tokens(request) {
					t.Fatalf("seed %d: a used scale weighs %s differently", seed, sketch(got))
				}
			}
		}
	}
}

func TestAStepLeavesEarlierMessagesWhereTheyAre(t *testing.T) {
	var growing history.Growing
	items := []ports.Item{user("q"), reply(call("a", "read", "{}")), result("a", "out")}
	first := growing.Messages(items[:1], history.Target{})
	if second := growing.Messages(items, history.Target{}); &first[0].Parts[0] != &second[0].Parts[0] {
		t.Error("the first message was built again, so a provider would encode it again")
	}
}
