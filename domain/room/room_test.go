package room_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/domain/room"
	"icode/ports"
)

// design has ada as its host, and cy muted.
func design() ports.Room {
	return ports.Room{Name: "design", Members: []ports.RoomMember{
		{ID: "ada", Name: "Ada"}, {ID: "ada-2", Name: "Ada Two"}, {ID: "cy", Name: "小明", Muted: true},
	}}
}

func queued(r ports.Room) string {
	var ids []string
	for _, wake := range r.Queue {
		ids = append(ids, wake.Member)
	}
	return strings.Join(ids, " ")
}

func TestWhoAMessageWakes(t *testing.T) {
	for text, want := range map[string]struct{ user, member string }{
		"hello":                   {"ada", ""},
		"@ada":                    {"ada", ""},
		"@ADA-2, then @ada.":      {"ada-2 ada", "ada-2"},
		"@Ada Two and @ada-2":     {"ada-2", "ada-2"},
		"**@ada-2**- go":          {"ada-2", "ada-2"},
		"@cy":                     {"cy", ""},
		"请@小明看看":                  {"cy", ""},
		"@cy first, @everyone":    {"cy ada ada-2", ""},
		"me@cy @cyan @cy-x @@ @":  {"ada", ""},
		"@everyones \xff@ada-2\n": {"ada-2", "ada-2"},
	} {
		if got := queued(room.UserSaid(design(), text)); got != want.user {
			t.Errorf("the user's %q wakes %q, want %q", text, got, want.user)
		}
		if r, _ := room.MemberSaid(design(), ports.RoomWake{Member: "ada"}, text, 12); queued(r) != want.member {
			t.Errorf("ada's %q wakes %q, want %q", text, queued(r), want.member)
		}
	}
	muted, _ := room.Mute(design(), "@Ada", true)
	if got := queued(room.UserSaid(muted, "hello")); got != "" {
		t.Errorf("with the host muted, %q wakes", got)
	}
}

func TestAWakeHasTheNarrowestRightsOfThoseWhoAsk(t *testing.T) {
	r := room.UserSaid(design(), "@ada-2")
	r, _ = room.MemberSaid(r, ports.RoomWake{Member: "ada", Rights: ports.Rights{Mode: ports.ModePlan}}, "@ada-2", 12)
	if len(r.Queue) != 1 || r.Queue[0].Rights.Mode != ports.ModePlan {
		t.Errorf("queue: %+v", r.Queue)
	}
}

func TestMembersNeverSayMoreThanTheBudgetAllows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, budget, said := design(), rapid.IntRange(1, 5).Draw(t, "budget"), 0
		text := rapid.SampledFrom([]string{"", "@ada", "@ada-2 @ada", "@everyone", "@cy"})
		t.Repeat(map[string]func(*rapid.T){
			"user":     func(t *rapid.T) { r, said = room.UserSaid(r, text.Draw(t, "text")), 0 },
			"pause":    func(*rapid.T) { r = room.Pause(r) },
			"continue": func(*rapid.T) { r, said = room.Continue(r), 0 },
			"turn": func(t *rapid.T) {
				next, wake, due := room.Next(r)
				if due && r.Paused != "" {
					t.Fatal("a paused room woke somebody")
				}
				r = next
				for _, words := range rapid.SliceOfN(text, 0, 3).Draw(t, "messages") {
					if after, err := room.MemberSaid(r, wake, words, budget); due && err == nil {
						r, said = after, said+1
					}
				}
			},
			"": func(t *rapid.T) {
				if said > budget || said == budget && r.Paused == "" || len(r.Queue) > len(r.Members) {
					t.Fatalf("%d of %d said in %+v", said, budget, r)
				}
			},
		})
	})
}

func TestABriefingKeepsTheLatestOfALongTalk(t *testing.T) {
	var log []ports.RoomMessage
	for seq := 1; seq <= 20; seq++ {
		log = append(log, ports.RoomMessage{Seq: seq, Text: strings.Repeat("x", 20_000)})
	}
	briefing := room.Briefing(design(), log, "ada")
	if len(briefing) > 100_000 || !strings.Contains(briefing, "left out") ||
		!strings.Contains(briefing, "[20] The user") {
		t.Errorf("%d bytes: %.300s", len(briefing), briefing)
	}
}

func FuzzMentions(f *testing.F) {
	f.Add("@Ada Two, İ@小明 a@b")
	f.Fuzz(func(t *testing.T, text string) {
		named, _ := room.Mentions(design(), text)
		if len(named) > strings.Count(text, "@") || len(slices.Compact(named)) != len(named) {
			t.Errorf("%q names %v", text, named)
		}
	})
}
