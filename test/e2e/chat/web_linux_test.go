package chat

import (
	"net/http"
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestWebFetchInTheChatShowsItsPromptAndCanBeInterrupted(t *testing.T) {
	w := e2e.NewWebWorld(t, "", e2e.WebFetch("https://site.test/guide"), e2e.WebFetch("https://other.test/slow"))
	w.Web.Page("site.test/guide", "text/html", "<h1>Guide</h1>")
	w.Web.HandleFunc("other.test/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	chat := w.Chat("-a", "Web")
	chat.See("Web")
	slash(chat, "/fold")
	chat.Type("Go", harness.Enter)
	chat.See("contacts https://site.test", "prompt: the gist", "y allow")
	chat.Type("y")
	chat.See("contacts https://other.test", "y allow")
	chat.Type("y")
	chat.Until("the slow request", func() bool { return len(w.Web.Requests()) == 2 })
	chat.Type(harness.Ctrl('b'))
	chat.See("about 2 tokens", "Interrupted")
}
