package edit_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"icode/domain/edit"
)

func envelope(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch\n" }

func update(text, hunks string) (edit.Result, error) {
	files, err := edit.ParsePatch(envelope("*** Update File: f\n" + hunks))
	if err != nil {
		return edit.Result{}, err
	}
	return edit.ApplyHunks(text, files[0].Hunks)
}

func TestParsePatchReadsEveryOperationHoweverItIsWrapped(t *testing.T) {
	patch := envelope("*** Add File: new file.txt\n+one\n\n+three\n\n*** Delete File: old\n" +
		"*** Update File: a\n*** Move to: b\n@@ class A\n@@   def f\n x\n-y\n+z\n*** End of File")
	want := []edit.FilePatch{
		{Operation: edit.Add, Path: "new file.txt", Content: "one\n\nthree\n"},
		{Operation: edit.Delete, Path: "old"},
		{Operation: edit.Update, Path: "a", MoveTo: "b", Hunks: []edit.Hunk{
			{Anchors: []string{"class A", "  def f"}, Lines: []string{" x", "-y", "+z"}, AtEnd: true},
		}},
	}
	for _, text := range []string{
		patch, "\uFEFF" + strings.ReplaceAll(patch, "\n", "\r\n"), "```diff\n" + patch + "```",
		strings.ReplaceAll(patch, "Patch\n", "Patch \n"),
		strings.Replace(patch, "*** Delete", "*** End Patch\n*** Begin Patch\n*** Delete", 1),
	} {
		if got, err := edit.ParsePatch(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestParsePatchNamesWhatIsWrong(t *testing.T) {
	for _, c := range [][2]string{
		{"", "names no file"},
		{"--- a/f\n+++ b/f", `line 1 of the patch, "--- a/f", is outside a patch`},
		{"*** Begin Patch\n*** Add File: f\n+half", "may be cut off"},
		{envelope("*** Rename File: f"), `line 2 of the patch, "*** Rename File: f", should be`},
		{envelope("*** Add File: f\nbare"), "every line of an added file starts with +"},
		{envelope("*** Update File: f\n@@\n-a\nbare"), `line 5 of the patch, "bare", has no sign`},
		{envelope("*** Update File: f"), "f: the update has no hunk"},
		{envelope(strings.Repeat("*** Delete File: f\n", 201)), "more than 200 files"},
		{envelope("*** Update File: f\n" + strings.Repeat("@@\n+a\n", 501)), "more than 500 hunks"},
	} {
		if _, err := edit.ParsePatch(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestHunksChangeOnlyWhatTheyName(t *testing.T) {
	const twins = "def a():\n  x\ndef b():\n  x\n"
	for name, c := range map[string]struct {
		text, hunks, want string
		loose             bool
	}{
		"no header":           {"a\nb\nc\n", " a\n-b\n+B", "a\nB\nc\n", false},
		"anchor":              {twins, "@@ def b():\n-  x\n+  y", "def a():\n  x\ndef b():\n  y\n", false},
		"short anchor":        {twins, "@@ def a\n-  x\n+  y", "def a():\n  y\ndef b():\n  x\n", false},
		"anchor kept too":     {twins, "@@ def b():\n def b():\n+  y", "def a():\n  x\ndef b():\n  y\n  x\n", false},
		"one anchor twice":    {"f\na\nb\n", "@@ f\n-a\n+A\n@@ f\n-b\n+B", "f\nA\nB\n", false},
		"twins in turn":       {twins, "@@\n-  x\n+  1\n@@\n-  x\n+  2", "def a():\n  1\ndef b():\n  2\n", false},
		"end of file":         {twins, "-  x\n+  y\n*** End of File", "def a():\n  x\ndef b():\n  y\n", false},
		"out of order":        {"a\nb\n", "@@\n-b\n+B\n@@\n-a\n+A", "A\nB\n", false},
		"shared context":      {"a\nb\nc\n", "@@\n-a\n+A\n b\n@@\n b\n-c\n+C", "A\nb\nC\n", false},
		"unified header":      {"a\nb\n", "@@ -7,2 +7,2 @@\n a\n-b\n+B", "a\nB\n", false},
		"append":              {"a\n", "@@\n+b", "a\nb\n", false},
		"below an anchor":     {"a\nc\n", "@@ a\n+b", "a\nb\nc\n", false},
		"empty file":          {"", "+a", "a\n", false},
		"all removed":         {"a", "-a", "", false},
		"bare blank line":     {"a\n\nb\n", " a\n\n-b\n+B\n", "a\n\nB\n", false},
		"CRLF":                {"a\r\nb\r\n", " a\n+n\n-b\n+B", "a\r\nn\r\nB\r\n", false},
		"mixed endings":       {"a\r\nb\nc\r\n", " a\n-b\n+B\n c", "a\r\nB\nc\r\n", false},
		"no final newline":    {"a\r\nb", " b\n+c", "a\r\nb\r\nc", false},
		"Latin-1":             {"caf\xe9\nb\xe9\n", " caf\uFFFD\n-b\uFFFD\n+B\uFFFD", "caf\xe9\nB\xe9\n", false},
		"trailing space":      {"a  \nb\n", " a\n-b\n+B", "a  \nB\n", true},
		"typographic quotes":  {"“a” – b\nc\n", " \"a\" - b\n-c\n+C", "“a” – b\nC\n", true},
		"spaces for tabs":     {"f {\n\ta\n}\n", " f {\n-    a\n+    b\n }", "f {\n\tb\n}\n", true},
		"kept line lost sign": {"f\n    a\n    b\n", "    a\n-    b\n+    B", "f\n    a\n    B\n", true},
	} {
		if got, err := update(c.text, c.hunks); err != nil || got.Text != c.want || got.Loose != c.loose {
			t.Errorf("%s: got %+v, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestAHunkThatDoesNotFitSaysWhy(t *testing.T) {
	const text = "first line\nsame\nsecond line\nsame\nif x:\n  inner\n"
	for _, c := range [][2]string{
		{"-same\n+other", "hunk 1 matches at lines 2, 4"},
		{"@@ nowhere\n-same\n+other", "hunk 1 matches at lines 2, 4"},
		{"-first line\n@@\n-second lime\n+x", "hunk 2 was not found. The nearest text is:\n3|second line"},
		{"-old\n+second line", "its result is at line 3, so it may be applied already"},
		{"-1|first line\n+x", "hunk 1 has line numbers"},
		{"-first line\n+1|x", "hunk 1 has line numbers"},
		{"@@ if x:\n-first line", `hunk 1 is at line 1, above its "@@" line (5)`},
		{"@@ nowhere\n+x", `goes below "nowhere", which is not in the file`},
		{"@@ -2,0 +3 @@\n+x", "has only line numbers"},
		{"-first line\n@@\n-first line", "hunk 2 changes lines that hunk 1 changes too"},
		{" if x:\n-inner\n+outer", "is indented otherwise than the file"},
	} {
		if _, err := update(text, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestAPatchOfRandomChangesGivesTheirResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		ending := []string{"\n", "\r\n"}[random.IntN(2)]
		before, after, hunks := "top"+ending, "top"+ending, "@@\n top\n"
		for i := range 1 + random.IntN(20) {
			line := fmt.Sprint("line ", i)
			before += line + ending
			switch random.IntN(4) {
			case 0:
				hunks += "@@\n-" + line + "\n"
			case 1:
				hunks, after = hunks+"@@\n "+line+"\n+new\n", after+line+ending+"new"+ending
			default:
				after += line + ending
			}
		}
		if random.IntN(2) == 0 {
			before, after = strings.TrimSuffix(before, ending), strings.TrimSuffix(after, ending)
		}
		if got, err := update(before, hunks); err != nil || got.Text != after {
			t.Fatalf("%q with %q: got %q, %v; want %q", before, hunks, got.Text, err, after)
		}
	}
}

func TestPatchInCommand(t *testing.T) {
	patch := strings.TrimSpace(envelope("*** Update File: a\n*** Move to: /b\n+$x: `y`"))
	moved := strings.Replace(patch, ": a", ": sub/my dir/a", 1)
	for _, c := range []struct{ command, dir, want string }{
		{"apply_patch <<'EOF'\n" + patch + "\nEOF\n", "", patch},
		{"applypatch<<PATCH\n" + patch + "\nPATCH", "", patch},
		{"apply_patch '" + patch + "'", "", patch},
		{"cd 'my dir' && apply_patch <<\"EOF\"\n" + patch + "\nEOF", "sub", moved},
		{"cd $D && apply_patch <<EOF\n" + patch + "\nEOF", "", ""},
		{"apply_patch <<EOF\n" + patch + "\nEOF\nmake", "", ""},
		{"apply_patch <<EOF\n" + patch + "\nEOF\ncat <<EOF\nEOF", "", ""},
		{"cat <<EOF\n" + patch + "\nEOF", "", ""},
	} {
		if got, ok := edit.PatchInCommand(c.command, c.dir); got != c.want || ok != (c.want != "") {
			t.Errorf("%q: got %q, %t", c.command, got, ok)
		}
	}
}

// Whatever is accepted changes the number of lines by just what its signs say.
func FuzzPatch(f *testing.F) {
	f.Add("a\r\n\tb\nc", "@@ a\n-  b\n+  d\n+e\n@@\n c\n+f\n*** End of File")
	f.Add("\xff\n\n \n", "\n-\n+\uFFFD\n*** Add File: g\n+x")
	f.Fuzz(func(t *testing.T, text, hunks string) {
		files, err := edit.ParsePatch(envelope("*** Update File: f\n" + hunks))
		if err != nil {
			return
		}
		got, err := edit.ApplyHunks(text, files[0].Hunks)
		if err != nil || !strings.HasSuffix(text, "\n") {
			return
		}
		want := strings.Count(text, "\n")
		for _, hunk := range files[0].Hunks {
			want += len(hunk.After()) - len(hunk.Before())
		}
		if strings.Count(got.Text, "\n") != want {
			t.Fatalf("got %q, want %d lines", got.Text, want)
		}
	})
}
