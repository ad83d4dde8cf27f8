package files_test

import "testing"

func TestANameThatLooksTheSameIsTheSameFile(t *testing.T) {
	b := newBench(t)
	b.put("cafe\u0301/9.15\u202fAM.txt", "first\n")
	b.succeeds("read_file", args{"path": "café/9.15 AM.txt"}, "1|first\n[On disk the name is spelled \"cafe\\u0301")
	b.succeeds("write_file", overwrite("café/9.15 AM.txt", "second\n"), "Overwrote")
	b.holds("cafe\u0301/9.15\u202fAM.txt", "second\n")
	b.succeeds("write_file", overwrite("café/new.txt", "new\n"), "Created")
	b.holds("cafe\u0301/new.txt", "new\n")

	b.put("a\u00a0b", "")
	b.put("a\u202fb", "")
	b.allRefuse("a b", `["a\u00a0b" "a\u202fb"]`)
	b.put("plain", "a")
	b.allRefuse("pl\u200bain", `"pl\u200bain" is not in`)
}

func TestAnEditMatchesThroughWhatCannotBeSeen(t *testing.T) {
	for _, c := range []struct{ text, old, new, want string }{
		{"a = 0 \nfor p: \n", "a = 0\nfor", "a = 1\nfor", "a = 1 \nfor p: \n"},
		{"a = 0 \r\nfor p: \r\n", "= 0\nfor", "= 0\nb\nfor", "a = 0 \r\nb\r\nfor p: \r\n"},
		{"a = 0\rfor p:\r", "a = 0\nfor", "a = 1\nb\nfor", "a = 1\rb\rfor p:\r"},
		{"x: 10\u00a0kg each\n", "10 kg", "12 kg", "x: 12\u00a0kg each\n"},
		{"say(“it’s o\u200bk”, 1)\n", `"it's ok", 1`, `"it's ok", 2`, "say(“it’s o\u200bk”, 2)\n"},
		{"a cafe\u0301 here\n", "café here", "café there", "a cafe\u0301 there\n"},
		{"a café\n", "cafe\u0301", "bar", "a bar\n"},
	} {
		b := newBench(t)
		b.put("f", c.text)
		b.succeeds("edit_file", replace("f", c.old, c.new), "1 replacement")
		b.holds("f", c.want)
	}
}

func TestWhatCannotBeSeenIsSpelledOutWhereItMatters(t *testing.T) {
	b := newBench(t)
	b.put("f", "the us\u0435r name\nx\u00a0y\nx\u202fy\nle café\n")
	b.fails("edit_file", replace("f", "the user name", "it"), "the file has U+0435 'е' and you sent U+0065 'e'")
	b.fails("edit_file", replace("f", "x y", "z"), "looks like the text at lines 2, 3")
	b.fails("edit_file", replace("f", "le cafe", "z"), "U+00E9")
	b.put("g", "x y\nx\u00a0y\n")
	all := args{"path": "g", "old_string": "x y", "new_string": "z", "replace_all": true}
	b.succeeds("edit_file", all, "Not replaced: 1 more")
	b.succeeds("edit_file", all, "invisible characters")
	b.holds("g", "z\nz\n")
}
