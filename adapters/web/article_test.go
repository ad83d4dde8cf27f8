package web_test

import (
	"strings"
	"testing"

	"icode/adapters/web"
)

func TestTheArticleComesFirstAndNothingButMenusIsLost(t *testing.T) {
	const sentence = "A sentence of the story, which is long enough to count, and has commas."
	prose, text := strings.Repeat("<p>"+sentence+"</p>", 12), strings.Repeat(sentence+"\n\n", 12)
	const links, menus = `<ul><li><a href="/a">Alpha</a></ul>`, "[The site's menus and footers are left out.]"
	for name, c := range map[string]struct{ page, want string }{
		"menus": {
			"<header><nav>" + links + "</nav></header><article><h1>Story</h1>" + prose + "</article><div id=footer>" + links + "</div>",
			"# Story\n\n" + text + menus,
		},
		"a banner and replies": {
			"<div>Sale today</div><div><h1>Story</h1><div>" + prose + "</div></div><div class=comments>I disagree</div>",
			"# Story\n\n" + text + "I disagree\n\n[Above the article on the page:]\n\nSale today",
		},
		"a reference page": {
			"<nav>" + links + "</nav><div><pre>func Open()</pre></div><div>" + prose + "</div><div>" + links + "</div>" +
				"<aside>Since 1.2</aside><div class=sidebar><table><tr><th>Flag<tr><td>-v</table></div>",
			"```\nfunc Open()\n```\n\n" + text + "- [Alpha](https://site.test/a)\n\nSince 1.2\n\n| Flag |\n|---|\n| -v |\n\n" + menus,
		},
	} {
		if got, err := web.New().Markdown(t.Context(), c.page, pageURL); err != nil || got != c.want {
			t.Errorf("%s:\ngot  %q, %v\nwant %q", name, got, err, c.want)
		}
	}
}
