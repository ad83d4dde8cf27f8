// Command demo runs an icode binary in a throwaway repository against the test
// suite's scripted model, so that anyone can look at it without a key.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"icode/test/fakemodel"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "Usage: go run ./test/demo PATH-OF-ICODE (or: just demo)")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(binary string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	server, err := fakemodel.Start()
	if err != nil {
		return err
	}
	defer server.Close()
	server.Otherwise(fakemodel.From(answer))
	home, err := os.MkdirTemp("", "icode-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	dir := filepath.Join(home, "shop")
	if err := furnish(home, dir, server.URL); err != nil {
		return err
	}

	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGHUP) // these are for icode; stay to clean up
	icode := exec.Command(binary, "--worktree")
	for _, play := range plays() {
		icode.Args = append(icode.Args, "--start", play.task)
	}
	icode.Dir, icode.Env = dir, environment(home)
	icode.Stdin, icode.Stdout, icode.Stderr = os.Stdin, os.Stdout, os.Stderr
	defer fmt.Println("The demo's repository and sessions are deleted.")
	return icode.Run()
}

func furnish(home, dir, url string) error {
	for name, content := range map[string]string{
		".chrys/settings.yaml": "model:\n  profile:\n    active: demo\nui:\n  chat:\n    tool_groups_expanded: true\n",
		".chrys/models/demo.yaml": "name: Scripted demo\nprovider: openai\nmodel_id: scripted\napi_key: none\n" +
			"price: {input: 3, output: 15}\nbase_url: " + url + "/v1\n",
		"shop/go.mod":        "module shop\n\ngo 1.22\n",
		"shop/price.go":      priceSource,
		"shop/price_test.go": priceTest,
	} {
		path := filepath.Join(home, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			return err
		}
	}
	for _, command := range []string{
		"init --quiet --initial-branch=main", "add .",
		"-c user.name=Demo -c user.email=demo@example.com commit --quiet --message=Start",
	} {
		git := exec.Command("git", strings.Fields(command)...)
		git.Dir, git.Env = dir, environment(home)
		output, err := git.CombinedOutput()
		if err != nil {
			return fmt.Errorf("git %s: %w\n%s", command, err, output)
		}
	}
	return nil
}

// environment hides the user's own settings, and keeps Go's build cache.
func environment(home string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "CHRYS_") })
	if cache, err := exec.Command("go", "env", "GOCACHE").Output(); err == nil {
		env = append(env, "GOCACHE="+strings.TrimSpace(string(cache)))
	}
	return append(env, "HOME="+home, "USERPROFILE="+home, "CHRYS_HOME="+filepath.Join(home, ".chrys"))
}
