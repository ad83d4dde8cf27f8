package sqlite

import (
	"testing"
	"time"

	"icode/ports"
)

func admitAll(ports.InboxTraffic) error { return nil }

func TestAMessageLeavesTheInboxWithItsItemOrNotAtAll(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	log := create(t, s, ports.SessionRecord{ID: id(1)}, prompt(1, "first"))
	message := ports.InboxMessage{Envelope: ports.Envelope{ID: "m"}, To: id(1), From: "a thread", Text: "hi"}
	_, err := s.Inbox().Post(ctx, message, admitAll)
	check(t, err)
	arrival := func(seq int) ports.Item {
		item := prompt(seq, "hi")
		item.User.Envelope = &message.Envelope
		return item
	}
	counts := func() []int {
		waiting, err := s.Inbox().Waiting(ctx, id(1))
		check(t, err)
		items, err := s.Items(ctx, id(1))
		check(t, err)
		return []int{len(waiting), len(items)}
	}

	wantError(t, log.Append(ctx, arrival(1)), ports.CodeStorage, "UNIQUE")
	wantEqual(t, counts(), []int{1, 1})
	check(t, log.Append(ctx, arrival(2)))
	wantEqual(t, counts(), []int{0, 2})
	wantError(t, log.Append(ctx, arrival(3)), ports.CodeStorage, "no longer in the inbox")
	repeat, err := s.Inbox().Post(ctx, message, admitAll)
	check(t, err)
	wantEqual(t, repeat, true)
	wantEqual(t, counts(), []int{0, 2})
}

func TestHandoffsCountForAnHourAndAStatusUntilItsTime(t *testing.T) {
	s, ctx, start := open(t, t.TempDir()), t.Context(), time.Unix(1700000000, 0)
	create(t, s, ports.SessionRecord{ID: id(1)})
	var before ports.InboxTraffic
	for i, after := range []time.Duration{0, time.Minute, time.Hour} {
		message := ports.InboxMessage{Envelope: ports.Envelope{ID: id(i)}, To: id(1), Handoff: true,
			At: start.Add(after)}
		_, err := s.Inbox().Post(ctx, message, func(traffic ports.InboxTraffic) error {
			before = traffic
			return nil
		})
		check(t, err)
	}
	wantEqual(t, before, ports.InboxTraffic{InChain: 2, HandoffsThisHour: 1, Waiting: 2})

	statuses := map[string]ports.ThreadStatus{id(1): ports.ThreadRunning, id(2): ports.ThreadIdle}
	check(t, s.Inbox().Announce(ctx, statuses, start.Add(time.Second)))
	for after, want := range map[time.Duration]ports.ThreadStatus{0: ports.ThreadRunning,
		time.Second: ports.ThreadCold} {
		status, err := s.Inbox().StatusAt(ctx, id(1), start.Add(after))
		check(t, err)
		wantEqual(t, status, want)
	}
}

func TestAMigrationTakesRoomsBotsAndWaitingMessagesAlong(t *testing.T) {
	root, ctx := t.TempDir(), t.Context()
	from, to := open(t, t.TempDir()), open(t, root)
	check(t, create(t, from, ports.SessionRecord{ID: id(1)}, prompt(1, "bot")).Close())
	check(t, create(t, from, ports.SessionRecord{ID: id(2), Surface: ports.SurfaceRoom}, prompt(1, "member")).Close())
	_, err := from.Inbox().SetBotSession(ctx, "ada", id(1))
	check(t, err)
	message := ports.InboxMessage{Envelope: ports.Envelope{ID: "m"}, To: id(1), Text: "hi"}
	_, err = from.Inbox().Post(ctx, message, admitAll)
	check(t, err)
	said := []ports.RoomMessage{{Seq: 1, Text: "hello"}}
	check(t, from.Rooms().Create(ctx, ports.Room{Name: "design"}, said))

	for range 2 {
		check(t, from.Migrate(ctx, ports.Migration{To: root}, func(ports.SessionOutcome) {}))
	}

	bot, err := to.Inbox().BotSession(ctx, "ada")
	check(t, err)
	wantEqual(t, bot, id(1))
	waiting, err := to.Inbox().Waiting(ctx, id(1))
	check(t, err)
	wantEqual(t, waiting, []ports.InboxMessage{message})
	_, log, err := to.Rooms().Read(ctx, "design")
	check(t, err)
	wantEqual(t, log, said)
	_, err = to.Find(ctx, id(2))
	check(t, err)
}
