// Package fakelsp is a language server for a toy language, and misbehaves on request.
//
// In a .toy file, "def NAME = VALUE" declares, "use NAME" is an error if nothing
// declares the name, and "bad NAME" is always one, which quotes the value. As a real
// server does, it reads the disk only as it starts and when it is told of a change.
package fakelsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const command = "serve-fake-lsp"

type object = map[string]any

// Entry is the value for lsp.servers that makes the test binary the server, if its
// TestMain calls ServeIfAsked. The server adds its process id to the file "starts" in
// a folder, and writes its environment to "env" there. Its habit is one of these:
//
//	push, pull   report errors unasked, or when asked
//	slow         start only once the folder has a file "go"
//	crash, hang, flood, huge, garbage   do that when a file is opened
func Entry(habit, folder string) string {
	self, _ := os.Executable() // the test would not be running without one
	return fmt.Sprintf(`.toy = "%s" %s %s "%s"`, self, command, habit, folder)
}

// ServeIfAsked does not return in a process that was started from an Entry.
func ServeIfAsked() {
	if len(os.Args) != 4 || os.Args[1] != command {
		return
	}
	s := &server{habit: os.Args[2], folder: os.Args[3], disk: map[string]string{}, open: map[string]string{}}
	_ = os.WriteFile(filepath.Join(s.folder, "env"), []byte(strings.Join(os.Environ(), "\n")), 0o600)
	starts, err := os.OpenFile(filepath.Join(s.folder, "starts"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		fmt.Fprintln(starts, os.Getpid())
	}
	fmt.Println("A banner, which is no header")
	for in := bufio.NewReader(os.Stdin); ; {
		var size int
		if _, err := fmt.Fscanf(in, "Content-Length: %d\n\n", &size); err != nil {
			os.Exit(0)
		}
		var m message
		body := make([]byte, size)
		if _, err := io.ReadFull(in, body); err != nil || json.Unmarshal(body, &m) != nil {
			refuse("a broken message")
		}
		s.handle(m)
	}
}

type server struct {
	habit, folder string
	initialized   bool
	disk, open    map[string]string // by URI
}

type message struct {
	ID     json.RawMessage
	Method string
	Params struct {
		RootURI, Query, NewName string
		TextDocument            struct{ URI, Text string }
		ContentChanges          []struct{ Text string }
		Changes                 []struct{ URI string }
		Position                struct{ Line, Character int }
	}
}

func refuse(what string) {
	fmt.Fprintln(os.Stderr, "the client sent", what)
	os.Exit(2)
}

func send(m object) {
	body, _ := json.Marshal(m) // it holds only JSON values
	fmt.Printf("Content-Length: %d\r\nContent-Type: application/json\r\n\r\n%s", len(body), body)
}

func (s *server) handle(m message) {
	uri := m.Params.TextDocument.URI
	_, isOpen := s.open[uri]
	switch {
	case m.Method == "initialize":
		send(object{"id": m.ID, "result": s.initialize(m.Params.RootURI)})
	case m.Method == "initialized":
		s.initialized = true
	case !s.initialized:
		refuse(m.Method + " too early")
	case uri != "" && isOpen == (m.Method == "textDocument/didOpen"):
		refuse(fmt.Sprintf("%s for a file that is open: %t", m.Method, isOpen))
	case m.ID != nil:
		send(object{"id": m.ID, "result": s.answer(m)})
	default:
		s.follow(m)
	}
}

func (s *server) initialize(root string) object {
	for s.habit == "slow" {
		if _, err := os.Stat(filepath.Join(s.folder, "go")); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	_ = filepath.WalkDir(pathOf(root), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".toy") {
			s.load((&url.URL{Scheme: "file", Path: path}).String())
		}
		return err
	})
	capabilities := object{"textDocumentSync": 1}
	if s.habit != "push" {
		capabilities["diagnosticProvider"] = object{}
	}
	return object{"capabilities": capabilities}
}

func pathOf(uri string) string {
	address, err := url.Parse(uri)
	if err != nil {
		refuse("a broken URI")
	}
	return address.Path
}

func (s *server) load(uri string) {
	text, _ := os.ReadFile(pathOf(uri)) // one that is gone has no text
	s.disk[uri] = string(text)
}

func (s *server) follow(m message) {
	switch uri := m.Params.TextDocument.URI; m.Method {
	case "textDocument/didOpen":
		s.misbehave()
		s.open[uri] = m.Params.TextDocument.Text
	case "textDocument/didChange":
		s.open[uri] = m.Params.ContentChanges[0].Text
	case "textDocument/didClose":
		delete(s.open, uri)
		s.load(uri)
	}
	for _, change := range m.Params.Changes {
		s.load(change.URI)
	}
	if s.habit == "push" {
		for uri := range s.files() {
			report := object{"uri": uri, "diagnostics": s.errors(uri)}
			send(object{"method": "textDocument/publishDiagnostics", "params": report})
		}
	}
}

func (s *server) misbehave() {
	switch s.habit {
	case "crash":
		panic("the toy broke")
	case "hang":
		time.Sleep(time.Hour)
	case "huge":
		fmt.Print("Content-Length: 99999999999\r\n\r\n")
	case "garbage":
		fmt.Print("Content-Length: 3\r\n\r\n{{{")
	}
	for s.habit == "flood" {
		fmt.Print(strings.Repeat("Content-Length: 16\r\n\r\n{\"method\":\"$/x\"}", 1000))
	}
}

func (s *server) files() map[string]string {
	files := maps.Clone(s.disk)
	maps.Copy(files, s.open)
	return files
}
