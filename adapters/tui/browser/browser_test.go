package browser_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"icode/adapters/sqlite"
	"icode/adapters/tui/browser"
	"icode/adapters/tui/uitest"
	"icode/ports"
)

func id(n int) string { return fmt.Sprintf("%08x-0000-4000-8000-000000000000", n) }

// fixture is a real store, with a claim left on the session named Busy.
func fixture(t testing.TB, now time.Time, extra int) *sqlite.Store {
	store := sqlite.New(t.TempDir(), func(ports.Warning) {})
	t.Cleanup(func() { _ = store.Close() })
	records := []ports.SessionRecord{
		{Title: "Fix the cart total", Dir: "/home/me/shop", Surface: ports.SurfaceTUI},
		{Title: "添加登录页面", Dir: "/home/me/clients/acme/web/frontend", Surface: ports.SurfaceTUI},
		{Title: "Nightly report", Dir: "/home/me/shop", Surface: ports.SurfaceCLI},
		{Title: "Busy", Dir: "/srv/api", Surface: ports.SurfaceTUI},
	}
	for range extra {
		records = append(records, records[0])
	}
	for i, record := range records {
		record.ID, record.Dir = id(i), filepath.FromSlash(record.Dir)
		log, err := store.Create(t.Context(), record, ports.Binding{})
		if err == nil {
			err = log.Append(t.Context(), ports.Item{Seq: 1, Turn: 1, At: now.Add(-time.Duration(i*i*i) * time.Hour),
				User: &ports.UserMessage{Text: fmt.Sprintf("Say \"100%%\" %d times", i)}})
		}
		if err != nil {
			t.Fatal(err)
		}
		if record.Title == "Busy" {
			t.Cleanup(func() { _ = log.Close() })
		} else if err := log.Close(); err != nil {
			t.Fatal(err)
		}
	}
	return store
}

func open(t *testing.T, width, height int) (s *uitest.Screen, resumed *string) {
	s, resumed = uitest.New(t, width, height), new(string)
	store := fixture(t, s.Env.Now(), 0)
	browser.New(s.Env, browser.Deps{
		Store: store, Search: store.Search, Current: id(0), Dir: filepath.FromSlash("/home/me/shop"),
		UserHome: filepath.FromSlash("/home/me"),
		Resume:   func(r ports.SessionRecord) { *resumed = r.Title },
	}).Open(s.Env)
	s.ShowLines(nil)
	return s, resumed
}

func TestScreens(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("the golden screens hold Unix paths")
	}
	for name, size := range map[string][2]int{"small": {60, 15}, "wide": {130, 20}} {
		s, _ := open(t, size[0], size[1])
		s.Golden(name)
	}
}

func TestFiltersSearchAndSort(t *testing.T) {
	s, resumed := open(t, 80, 24)
	s.WantNot("Nightly")
	s.Click("CLI")
	s.Press("f5")
	s.Want("Nightly", "Fix the cart", "2 of 4")
	s.Press("f5", "f6")
	s.Want("Title ▾", "› Busy")
	s.Type("SHOP night\n")
	if *resumed != "Nightly report" || s.Depth() != 0 {
		t.Errorf("resumed %q", *resumed)
	}
}

func TestPromptsAreSearchedOnceTypingRests(t *testing.T) {
	s, _ := open(t, 80, 24)
	s.Type(`say "100%" 3`)
	s.WantNot("Busy")
	s.Advance(time.Second)
	s.Want("Busy", "1 of 4")
	s.Type("x")
	s.Advance(time.Second)
	s.Want("No session matches")
}

func TestAClickSelectsAndASecondResumes(t *testing.T) {
	s, resumed := open(t, 80, 24)
	if s.Click("Busy"); *resumed != "" {
		t.Error("one click resumed")
	}
	if s.Click("Busy"); *resumed != "Busy" {
		t.Error("two clicks did not resume")
	}
}

func TestOnlyASessionThatIsNotOpenIsDeleted(t *testing.T) {
	s, _ := open(t, 80, 24)
	s.Press("ctrl+d", "down", "delete", "enter")
	s.Want("3 of 4")
	s.Press("delete", "y", "delete", "y")
	s.Want("2 of 3", "Busy")
	if len(s.Toasts) != 2 || !strings.Contains(s.Toasts[0], "/clear") {
		t.Errorf("the messages are %q", s.Toasts)
	}
}

func BenchmarkOpenWith500Sessions(b *testing.B) {
	s := uitest.New(b, 200, 50)
	deps := browser.Deps{Store: fixture(b, s.Env.Now(), 496)}
	for b.Loop() {
		dialog := browser.New(s.Env, deps).Open(s.Env)
		s.ShowLines(nil)
		dialog.Close()
	}
}
