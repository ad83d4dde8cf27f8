package files_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		content string
		lines   []int
		want    string
	}{
		{"é\nb\n", nil, "(2 lines, 4 chars)\n1|é\n2|b"},
		{"\uFEFFa\r\nb", nil, "(2 lines, 4 chars)\n1|a\n2|b"},
		{"\xFF\xFEa\x00\n\x00", nil, "(1 line, 2 chars)\n1|a"},
		{"caf\xE9", nil, "(1 line, 4 chars)\n1|caf\uFFFD"},
		{"a\rb\r", nil, "(2 lines, 4 chars)\n1|a\n2|b"},
		{"", nil, "(0 lines, 0 chars)\n[The file is empty.]"},
		{"a\nb\nc\n", []int{2, 2}, "(3 lines, 6 chars)\n2|b"},
		{"a\nb\nc\n", []int{2, -1}, "(3 lines, 6 chars)\n2|b\n3|c"},
		{"a\nb\n", []int{-1}, "(2 lines, 4 chars)\n1|a\n2|b"},
		{"a\nb\n", []int{-1, -1}, "(2 lines, 4 chars)\n1|a\n2|b"},
		{"a\nb\nc\n", []int{3, 99}, "(3 lines, 6 chars)\n3|c"},
	} {
		b := newBench(t)
		b.put("f", c.content)
		if got := b.succeeds("read_file", args{"path": "f", "line_range": c.lines}, "").Text; got != "File: f "+c.want {
			t.Errorf("%q: got %q", c.content, got)
		}
	}
}

func TestFollowingTheNextRangeShowsEveryLineOnce(t *testing.T) {
	b := newBench(t)
	b.put("f", strings.Repeat("some text\n", 100))
	shown := 0
	for next, more := 1, true; more; {
		text := b.succeeds("read_file", args{"path": "f", "max_tokens": 50, "line_range": []int{next, -1}}, fmt.Sprintf(")\n%d|", shown+1)).Text
		shown += strings.Count(text, "|some text")
		if _, text, more = strings.Cut(text, "line_range ["); more {
			_, err := fmt.Sscanf(text, "%d", &next)
			b.check(err)
		}
	}
	if shown != 100 {
		t.Errorf("saw %d lines", shown)
	}
}

func TestLongLinesAreCutUnlessAskedFor(t *testing.T) {
	b := newBench(t)
	b.put("f", strings.Repeat("é", 3000)+"\nnext")
	b.succeeds("read_file", args{"path": "f"}, "1|"+strings.Repeat("é", 2048)+"… [line cut")
	b.succeeds("read_file", args{"path": "f", "line_range": []int{1, -1}}, "é… [line cut; line_range [1, 1]")
	b.succeeds("read_file", args{"path": "f", "line_range": []int{1, 2}}, "é\n2|next")
}

func TestReadExplainsFailure(t *testing.T) {
	b := newBench(t)
	b.put("server/config.yaml", "a\n")
	b.fails("read_file", args{"path": "server/config.yml"}, "does not exist. Similar names: server/config.yaml")
	b.fails("edit_file", replace("server/Confg.yaml", "a", "b"), "Similar names: server/config.yaml")
	b.fails("read_file", args{"path": "servers/config.yaml"}, "Similar names: server")
	b.fails("read_file", args{"path": "server/config.yaml", "line_range": []int{5, 9}}, "has 1 line, so there is no line 5")
	b.fails("read_file", args{"path": "server/config.yaml", "line_range": []int{5, 2}}, "is not [first, last]")
}

func TestAThousandLinesAreOneRead(t *testing.T) {
	b := newBench(t)
	b.put("f", strings.Repeat(strings.Repeat("x", 60)+"\n", 1000))
	b.succeeds("read_file", args{"path": "f"}, "\n1000|x")
}

func TestReadingAFolderListsIt(t *testing.T) {
	b := newBench(t)
	for _, name := range []string{"d/.hidden", "d/a\u00a0b", "d/sub/c"} {
		b.put(name, "")
	}
	b.succeeds("read_file", args{"path": "d"}, "Folder: d (3 names)\n1|.hidden\n2|\"a\\u00a0b\"\n3|sub/")
	b.succeeds("read_file", args{"path": "d", "max_tokens": 3}, "1|.hidden\n[Cut at max_tokens. Continue with line_range [2, -1].]")
}
