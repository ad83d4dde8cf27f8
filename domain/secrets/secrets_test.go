package secrets_test

import (
	"flag"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/domain/secrets"
)

const key = "sk-0123456789abcdef"

func masker() secrets.Masker {
	m := secrets.NewMasker([]secrets.Secret{
		{Name: "KEY", Value: key},
		{Name: "LONGER", Value: key + "-and-more"},
		{Name: "PASS", Value: "p@ss/w0rd"},
		{Name: "DB_URL", Value: "postgres://me:Tr0ub4dor3@db/x"},
		{Name: "PEM", Value: "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg\n-----END PRIVATE KEY-----"},
		{Name: "SHORT", Value: "a1"},
		{Name: "WORD", Value: "postgres"},
		{Name: "CREDENTIALS", Value: "/home/me/key.json"},
		{Name: "AUTH_URL", Value: "https://example.com/login"},
		{Name: "DESKTOP_SESSION", Value: "ubuntu-wayland"},
	})
	m.HidesChanges = func(path string) bool { return strings.HasSuffix(path, ".env") }
	return m
}

// examples pairs output with what is left of it, in which «x» is the mask labelled x. No second text means no change.
func examples() [][2]string {
	const head = "diff --git a/.env b/.env\nindex 1..2 100644\n--- a/.env\n+++ b/.env\n"
	const open = "diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-one\n+two\n"
	const hidden = "«a change to .env»\n"
	return [][2]string{
		{"a " + key + key + " b\n", "a «KEY»«KEY» b\n"},
		{key + "-and-more, " + key + "-and\n", "«LONGER», «KEY»-and\n"},
		{"p@ss/w0rd ?p=p%40ss%2Fw0rd Tr0ub4dor3 MIIEvQIBADANBg\n", "«PASS» ?p=«PASS» «DB_URL» «PEM»\n"},
		{"a1 postgres /home/me/key.json https://example.com/login ubuntu-wayland sk-0123\n"},
		{"origin\thttps://me:hunter2@host/x (fetch)\n", "origin\thttps://me:«credential»@host/x (fetch)\n"},
		{"redis://:a@b@host\n", "redis://:«credential»@host\n"},
		{"https://me:" + key + "@hosts\n", "https://me:«KEY»@hosts\n"},
		{"https://ghp_0123456789abcdefghij@host/\n", "https://«credential»@host/\n"},
		{"ssh://git@host:22/x http://host:80/a@b pg://u:${PW}@h pg://u:%s@h pg://user:password@h pg://app:app@h\n"},
		{open + "--- FAIL: TestX\n+++ x\n"},
		{head + "@@ -1,2 +1,2 @@ A=0\n B=1\n--- C\n+C=3\n@@ -9 +9,0 @@\n-D=4\n" + open, head + hidden + hidden + open},
		{head + "@@ -1 +1 @@\n-A\n\\ No newline\n+B\n\\ No newline\n+ next\n", head + hidden + "\\ No newline\n+ next\n"},
		{head + "@@ -1,9 +1,9 @@\n-A=1\ncut short\n", head + hidden + "cut short\n"},
		{head + "@@@ -1 -1 +1 @@@\n- A\n -B\n++C\ncommit 1\n", head + hidden + "commit 1\n"},
		{"--- my old.env\t2020\n+++ /dev/null\n@@ -1 +0,0 @@\n-A\n", "--- my old.env\t2020\n+++ /dev/null\n«a change to my old.env»\n"},
		{"| --- a/.env\n| +++ b/.env\n| @@ -1 +1 @@\n| -A\n| +B\n* next\n", "| --- a/.env\n| +++ b/.env\n| " + hidden + "* next\n"},
		{
			"\x1b[1m--- a/.env\x1b[m\n\x1b[1m+++ b/.env\x1b[m\n\x1b[36m@@ -0,0 +1 @@\x1b[m\n\x1b[32m+A\x1b[m\n",
			"\x1b[1m--- a/.env\x1b[m\n\x1b[1m+++ b/.env\x1b[m\n" + hidden,
		},
		{
			"diff --git a/.env b/.env\nGIT binary patch\nliteral 4\nLcmZ\n\nliteral 0\nHcm\n\n" + open,
			"diff --git a/.env b/.env\n" + hidden + open,
		},
		{head + "@@ -0,0 +1 @@\n+" + strings.Repeat("x", 40_000) + "\nafter\n", head + hidden + "after\n"},
	}
}

func expected(example [2]string) string {
	if example[1] == "" {
		return example[0]
	}
	start, end, _ := strings.Cut(secrets.Mask("|"), "|")
	return strings.NewReplacer("«", start, "»", end).Replace(example[1])
}

func TestWhatIsMasked(t *testing.T) {
	for _, example := range examples() {
		if got, want := masker().Text(example[0]), expected(example); got != want {
			t.Errorf("%.200q:\ngot  %.400q\nwant %.400q", example[0], got, want)
		}
	}
}

func TestMaskingDoesNotDependOnHowOutputIsCut(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 40).Draw(t, "size")
		for _, example := range examples() {
			var out strings.Builder
			stream := masker().Stream(&out)
			for piece := range slices.Chunk([]byte(example[0]), size+len(example[0])/100) {
				_, _ = stream.Write(piece)
			}
			stream.Flush()
			if out.String() != expected(example) {
				t.Fatalf("%.200q: got %.400q", example[0], out.String())
			}
		}
	})
}

func TestAPauseShowsAPromptButNoSecret(t *testing.T) {
	var out strings.Builder
	stream := masker().Stream(&out)
	for _, step := range [][2]string{
		{"Ready? yes", "Ready? yes"},
		{key[1:10], ""},
		{key[10:] + " at http://localhost:3000", secrets.Mask("KEY") + " at http://localhost:3000"},
		{" pg://me:hun", " pg://"},
		{"ter2@db ", "me:" + secrets.Mask("credential") + "@db "},
		{key[:1], ""},
		{key[1:3], ""},
		{key[3:] + " KEY=" + key[:2], secrets.Mask("KEY") + " KEY="},
		{key[2:] + " ye", secrets.Mask("KEY") + " ye"},
		{"s", "s"},
	} {
		out.Reset()
		_, _ = io.WriteString(stream, step[0])
		if stream.Pause(); out.String() != step[1] {
			t.Errorf("after %q: got %q, want %q", step[0], out.String(), step[1])
		}
	}
}

func TestAMaskIsFoundAgain(t *testing.T) {
	for _, label := range []string{"KEY", `a change to app/[id]/"x".env`} {
		if mask := secrets.Mask(label); secrets.FindMask("A="+mask+"]") != mask {
			t.Errorf("%s is not found", mask)
		}
	}
	if found := secrets.FindMask("[masked] ***"); found != "" {
		t.Errorf("found %q", found)
	}
}

func TestAModelsKeyIsInheritedOnlyWhenPassed(t *testing.T) {
	e := secrets.Environment{
		Variables:      []string{"A_API_KEY=x", "B_API_KEY=" + key, "COPY=" + key, "SAME=in-profile-1", "GH_TOKEN=other-123", "X=x"},
		ModelVariables: []string{"A_API_KEY", "B_API_KEY"}, ModelKeys: []string{"in-profile-1"},
	}
	if got := strings.Join(e.Inherited([]string{"A_API_KEY"}), " "); got != "A_API_KEY=x GH_TOKEN=other-123 X=x" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkStream(b *testing.B) {
	piece := []byte(strings.Repeat("ok  \tsome/package\t0.012s see https://example.com/docs\n", 600))
	stream := masker().Stream(io.Discard)
	b.SetBytes(int64(len(piece)))
	for b.Loop() {
		_, _ = stream.Write(piece)
	}
}
