package hub_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"icode/app/hub"
	"icode/ports"
	"icode/test/core"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// bench is a hub over real sessions.
type bench struct {
	core.Core
	t   *testing.T
	hub *hub.Hub
	// closed gets the id of each session that has closed.
	closed chan string
}

type reportsClose struct {
	ports.Session
	closed chan string
}

func (s reportsClose) Close() error {
	id := s.State().Info.ID
	defer func() { s.closed <- id }()
	return s.Session.Close()
}

func (b *bench) Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error) {
	session, err := b.Service.Open(ctx, options)
	return reportsClose{session, b.closed}, err
}

func start(t *testing.T, script ...fake.Step) *bench {
	t.Parallel()
	b := &bench{Core: core.New(t, script...), t: t, closed: make(chan string, 100)}
	b.hub = hub.New(b, b.Service.Store, func(w ports.Warning) { t.Error(w.Message) })
	t.Cleanup(func() { harness.Must(t, b.hub.Close()) })
	return b
}

// open starts a session, or resumes one.
func (b *bench) open(resume string) (session ports.Session, id string) {
	b.t.Helper()
	options := b.Options
	options.Resume, options.StoreAtOnce = resume, true
	session, err := b.hub.Open(b.t.Context(), options)
	harness.Must(b.t, err)
	return session, session.State().Info.ID
}

func (b *bench) follow(session ports.Session, observe func(ports.Event)) ports.Follower {
	_, events := session.Watch(b.t.Context())
	return b.hub.Follow(session, events, observe)
}

func (b *bench) run(ctx context.Context, follower ports.Follower, text string) (wait func() ports.TurnEnded) {
	b.t.Helper()
	wait, err := follower.Run(ctx, ports.Send{Text: text})
	harness.Must(b.t, err)
	return wait
}

func (b *bench) do(session ports.Session, command ports.Command) {
	b.t.Helper()
	_, err := session.Do(b.t.Context(), command)
	harness.Must(b.t, err)
}

func ignore(ports.Event) {}

func wantCode(t *testing.T, err error, code ports.Code) {
	t.Helper()
	if err == nil || ports.AsError(err).Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func TestOneClientsCloseLeavesTheSessionToAnother(t *testing.T) {
	b := start(t, fake.Say("Here."))
	first, id := b.open("")
	second, joined := b.open(ports.ShortID(id))
	harness.Equal(t, "joined", joined, id)

	harness.Must(t, b.follow(first, ignore).Close())
	harness.Must(t, first.Close()) // a second Close gives up no second hold
	_, err := first.Do(t.Context(), ports.Cancel{})
	wantCode(t, err, ports.CodeSessionClosed)
	wantCode(t, b.hub.Delete(t.Context(), id), ports.CodeSessionBusy)
	harness.Equal(t, "answer", b.run(t.Context(), b.follow(second, ignore), "Hello")().Answer, "Here.")
	harness.Equal(t, "closed early", len(b.closed), 0)

	harness.Must(t, second.Close())
	harness.Equal(t, "closed", len(b.closed), 1)
	harness.Must(t, b.hub.Delete(t.Context(), id))
}

func TestASessionThatNobodyHoldsFinishesItsTurnAndThenCloses(t *testing.T) {
	release := make(chan struct{})
	b := start(t, fake.Reply(fake.Stall(release), fake.Say("Done.")))
	session, id := b.open("")
	b.do(session, ports.Send{Text: "Go"})
	harness.Must(t, session.Close())
	harness.Equal(t, "closed early", len(b.closed), 0)

	close(release)
	harness.Equal(t, "closed", <-b.closed, id)
	items, err := b.Service.Store.Items(t.Context(), id)
	harness.Must(t, err)
	harness.Equal(t, "stored", items[len(items)-1].Reply.Text(), "Done.")
}

func TestAClientThatComesBackKeepsTheSessionOpen(t *testing.T) {
	release := make(chan struct{})
	b := start(t, fake.Reply(fake.Stall(release), fake.Say("One.")))
	b.Model.Otherwise(fake.Say("Two."))
	session, id := b.open("")
	b.do(session, ports.Send{Text: "Go"})
	harness.Must(t, session.Close())

	session, _ = b.open(id)
	harness.Equal(t, "running", session.State().Running, true)
	follower := b.follow(session, ignore)
	wait := b.run(t.Context(), follower, "More")
	close(release)
	wait()
	harness.Equal(t, "answer", b.run(t.Context(), follower, "Again")().Answer, "Two.")
	harness.Equal(t, "closed", len(b.closed), 0)
}

func TestClientsThatComeAndGoAtOnceNeverFindTheSessionClaimed(t *testing.T) {
	b := start(t)
	session, id := b.open("")
	harness.Must(t, session.Close())
	options := b.Options
	options.Resume = id
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range 5 {
				held, err := b.hub.Open(t.Context(), options)
				if err != nil {
					t.Error(err)
					return
				}
				if held.State().Info.ID != id || held.Close() != nil {
					t.Error("a session closed while it was held")
				}
			}
		})
	}
	clients.Wait()
	log, _, err := b.Service.Store.Claim(t.Context(), id)
	harness.Must(t, err)
	harness.Must(t, log.Close())
}

func TestClosingTheHubInterruptsTurnsAndOpensNoMore(t *testing.T) {
	b := start(t, fake.Stall(nil))
	session, _ := b.open("")
	wait := b.run(t.Context(), b.follow(session, ignore), "Go")
	harness.Must(t, b.hub.Close())
	harness.Equal(t, "outcome", wait().Outcome, ports.TurnInterrupted)
	_, err := b.hub.Open(t.Context(), b.Options)
	wantCode(t, err, ports.CodeSessionClosed)
}

func TestClearCarriesTheChoicesOverAndDeletesTheSession(t *testing.T) {
	b := start(t)
	session, id := b.open("")
	b.do(session, ports.Reconfigure{Agent: "QA", Model: "openai/second"})
	b.do(session, ports.SetMode{Mode: ports.ModePlan})
	before := session.State().Info

	next, err := b.hub.Clear(t.Context(), session, b.Options)
	harness.Must(t, err)
	after := next.State().Info
	harness.List(t, "carried", []string{after.Agent, after.Model, after.Dir, string(after.Mode)},
		"QA", before.Model, before.Dir, "plan")
	_, err = b.Service.Store.Find(t.Context(), id)
	wantCode(t, err, ports.CodeSessionNotFound)
}

func TestASuccessorKeepsTheEffortOnlyIfItsModelHasIt(t *testing.T) {
	b := start(t)
	write := func(name, content string) {
		path := filepath.Join(b.Service.Workspaces.Machine.Home, name)
		harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		harness.Must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	activate := func(id, efforts string) {
		write("models/"+id+".yaml", "id: "+id+"\nname: "+id+"\nmodel_id: "+id+
			"\nbase_url: "+b.Model.URL+"/v1\nsupport_efforts: "+efforts+"\n")
		write("settings.yaml", "model: {profile: {active: "+id+"}}\n")
	}
	activate("deep", "[low, high]")
	b.Options.Model = ""
	session, _ := b.open("")
	b.do(session, ports.Reconfigure{Effort: "high"})
	successor := func() (outcome []string) {
		next, err := b.hub.Open(t.Context(), b.hub.Successor(session, b.Options))
		harness.Must(t, err)
		snapshot, _ := next.Watch(t.Context())
		outcome = []string{snapshot.Info.Model, next.State().Chosen.Effort}
		for _, warning := range snapshot.Warnings {
			outcome = append(outcome, warning.Message)
		}
		return outcome
	}
	harness.List(t, "the same model", successor(), "deep", "high")

	activate("quick", "[low]")
	harness.List(t, "another model", successor(), "quick", "", "quick has no effort high, so its default is used.")

	b.Options.Effort = "high" // one that is asked for is still refused
	_, err := b.hub.Open(t.Context(), b.Options)
	wantCode(t, err, ports.CodeInvalidInput)
}
