package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	fake "icode/test/fakemodel"
)

const (
	manyAttempts, attemptFiles = 8, 300
	attemptReplies, replyTime  = 3, 2 * time.Second
	// sideBySide is the most that many attempts may take of the time of one.
	sideBySide = 1.3
)

func attemptsSideBySide(o options) (table, error) {
	var seconds [2]float64
	for i, count := range []int{1, manyAttempts} {
		var runs []float64
		for range o.runs {
			took, err := timeAttempts(o.binary, count)
			if err != nil {
				return table{}, err
			}
			runs = append(runs, took.Seconds())
		}
		seconds[i] = median(runs)
	}
	ratio := seconds[1] / seconds[0]
	var t table
	t.add("", "Result", "Target")
	t.add("One attempt, s", number(seconds[0]), "")
	t.add(fmt.Sprintf("%d attempts, s", manyAttempts), number(seconds[1]),
		verdict(fmt.Sprintf("%v × one (%.2f)", sideBySide, ratio), ratio, sideBySide))
	return t, nil
}

func slowReply(request fake.Request) fake.Step {
	time.Sleep(replyTime)
	return []fake.Step{
		fake.Call("read_file", fake.Args{"path": "src/0.txt"}),
		fake.Call("write_file", fake.Args{"path": "fixed.txt", "content": "fixed\n"}),
		fake.Say(finalAnswer),
	}[min(len(request.Texts(fake.Tool)), attemptReplies-1)]
}

func timeAttempts(binary string, count int) (time.Duration, error) {
	home, err := os.MkdirTemp("", "icode-attempts-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(home)
	server, err := fake.Start(slices.Repeat([]fake.Step{fake.From(slowReply)}, count*attemptReplies)...)
	if err != nil {
		return 0, err
	}
	defer server.Close()
	a := icode(binary, "")
	a.command = []string{binary, "try", task, "-m", "openai/slow", "-n", fmt.Sprint(count), "--check", "test -f fixed.txt"}
	a.env, a.files = append(a.env, "CHRYS_SESSION_TITLE_AUTO=0"), map[string]string{}
	for i := range attemptFiles {
		a.files[filepath.Join("repository", "src", fmt.Sprint(i, ".txt"))] = strings.Repeat(fmt.Sprintln("line", i), 400)
	}
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	cmd, err := a.prepare(ctx, home, "", server.URL+"/v1")
	if err != nil {
		return 0, err
	}
	_, errAdd := printed("git", "-C", cmd.Dir, "add", ".")
	_, errCommit := printed("git", "-C", cmd.Dir, "-c", "user.name=Bench", "-c", "user.email=bench@example.com",
		"commit", "--quiet", "--no-gpg-sign", "--message=Start")
	if err := errors.Join(errAdd, errCommit); err != nil {
		return 0, err
	}
	start := time.Now()
	said, err := cmd.Output()
	if passed := strings.Count(string(said), " passed "); err != nil || passed != count {
		return 0, errors.Join(err, fmt.Errorf("%d of %d attempts passed:\n%s", passed, count, said))
	}
	return time.Since(start), nil
}
