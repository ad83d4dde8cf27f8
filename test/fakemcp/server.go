// Package fakemcp is an MCP server for tests, over stdio or HTTP. It is written
// without the SDK, so that it can misbehave.
package fakemcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Object is a JSON object.
type Object = map[string]any

// Config says what a server offers. A tool answers with its name and arguments,
// unless it has one of the names that Server.call knows.
type Config struct {
	Tools        []Object
	Prompts      []Object
	Instructions string
	// HangIn is a method that gets no answer.
	HangIn string
	// Resources has the text at each address. If it is not nil, the server declares resources.
	Resources map[string]string
	// Unlisted keeps them out of its list.
	Unlisted bool
	// Endless is how its list of tools goes on after the last: "repeat" or "empty".
	Endless string
	// Modern speaks only the protocol that has no handshake.
	Modern bool
}

// Tools makes tools that take any arguments.
func Tools(names ...string) (tools []Object) {
	for _, name := range names {
		tools = append(tools, Object{"name": name, "description": "About " + name, "inputSchema": Object{"type": "object"}})
	}
	return tools
}

type message struct {
	ID            json.RawMessage
	Method        string
	Result, Error json.RawMessage
	Params        struct {
		Name, Cursor, URI string
		InputResponses    json.RawMessage
		Arguments         json.RawMessage
		Meta              Object `json:"_meta"`
	}
}

// Server answers messages, one at a time.
type Server struct {
	mu sync.Mutex
	Config
	initialized bool
	cancelled   int
	rootChanges int
	// waiting is the call that the client's next answer ends.
	waiting json.RawMessage
}

func (s *Server) handle(m message, send func(Object)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var result Object
	switch {
	case m.Method == "" && s.waiting != nil:
		m.ID, s.waiting, result = s.waiting, nil, Object{"content": []Object{text("%s%s", m.Result, m.Error)}}
	case m.Method == s.HangIn:
	case m.Method == "initialize" && s.Modern:
		send(refusal(m, -32022, "Unsupported protocol version"))
	case m.Method == "server/discover" && s.Modern:
		s.initialized = true
		result = Object{"supportedVersions": []string{"2026-07-28"}, "capabilities": Object{"tools": Object{}}}
	case m.Method == "initialize":
		result = Object{
			"protocolVersion": "2025-06-18", "serverInfo": Object{"name": "fake", "version": "1"}, "instructions": s.Instructions,
			"capabilities": s.capabilities(),
		}
	case m.Method == "notifications/initialized":
		s.initialized = true
	case m.Method == "notifications/cancelled":
		s.cancelled++
	case m.Method == "notifications/roots/list_changed":
		s.rootChanges++
	case !s.initialized:
		panic("a request came before the handshake: " + m.Method) // as servers on some SDKs do
	case m.Method == "tools/list":
		result = s.page(m.Params.Cursor)
	case m.Method == "prompts/list":
		result = Object{"prompts": append([]Object{}, s.Prompts...)}
	case m.Method == "prompts/get" && m.Params.Name == "broken":
		send(refusal(m, -32603, "no such template"))
	case m.Method == "prompts/get":
		result = Object{"messages": []Object{{"role": "user", "content": text("prompt %s %s", m.Params.Name, m.Params.Arguments)}}}
	case strings.HasPrefix(m.Method, "resources/"):
		result = s.resources(m, send)
	case m.Method == "tools/call":
		result = s.call(m, send)
	}
	if result != nil {
		send(Object{"jsonrpc": "2.0", "id": m.ID, "result": result})
	}
}

// page lists two tools at a time.
func (s *Server) page(cursor string) Object {
	from, _ := strconv.Atoi(cursor)
	to := min(from+2, len(s.Tools))
	page := Object{"tools": append([]Object{}, s.Tools[min(from, to):to]...)}
	switch {
	case to < len(s.Tools):
		page["nextCursor"] = strconv.Itoa(to)
	case s.Endless == "repeat":
		page["nextCursor"] = strconv.Itoa(from)
	case s.Endless == "empty":
		page["nextCursor"] = strconv.Itoa(from + 2)
	}
	return page
}

func (s *Server) capabilities() Object {
	capabilities := Object{"tools": Object{"listChanged": true}, "prompts": Object{}}
	if s.Resources != nil {
		capabilities["resources"] = Object{}
	}
	return capabilities
}

func (s *Server) resources(m message, send func(Object)) Object {
	content, found := s.Resources[m.Params.URI]
	switch {
	case m.Method == "resources/list":
		listed := []Object{}
		for _, uri := range slices.Sorted(maps.Keys(s.Resources)) {
			if !s.Unlisted {
				listed = append(listed, Object{"uri": uri, "name": "The " + path.Base(uri)})
			}
		}
		return Object{"resources": listed}
	case m.Method != "resources/read":
		send(refusal(m, -32601, "Method not found"))
	case found:
		return Object{"contents": []Object{{"uri": m.Params.URI, "text": content}}}
	default:
		send(refusal(m, -32002, "Resource not found"))
	}
	return nil
}

// askClient makes a request of the client, whose answer becomes the call's result.
func (s *Server) askClient(m message, method string, send func(Object)) Object {
	switch {
	case !s.Modern:
		s.waiting = m.ID
		send(Object{"jsonrpc": "2.0", "id": "question", "method": method, "params": m.Params.Arguments})
		return nil
	case m.Params.InputResponses == nil:
		request := Object{"method": method, "params": m.Params.Arguments}
		return Object{"resultType": "input_required", "inputRequests": Object{"question": request}}
	}
	return Object{"content": []Object{text("%s", m.Params.InputResponses)}}
}

func refusal(m message, code int, why string) Object {
	return Object{"jsonrpc": "2.0", "id": m.ID, "error": Object{"code": code, "message": why}}
}

func text(format string, args ...any) Object {
	return Object{"type": "text", "text": fmt.Sprintf(format, args...)}
}

func (s *Server) call(m message, send func(Object)) Object {
	notify := func(method string, params Object) {
		send(Object{"jsonrpc": "2.0", "method": "notifications/" + method, "params": params})
	}
	content := text("%s %s", m.Params.Name, m.Params.Arguments)
	switch m.Params.Name {
	case "elicit": // its arguments are the question
		return s.askClient(m, "elicitation/create", send)
	case "roots":
		return s.askClient(m, "roots/list", send)
	case "root_changes":
		content = text("%d", s.rootChanges)
	case "link":
		content = Object{"type": "resource_link", "uri": "db://linked", "name": "linked"}
	case "crash":
		fmt.Fprintln(os.Stderr, "\x1b[31mout of cheese")
		os.Exit(3)
	case "hang":
		notify("progress", Object{"progressToken": m.Params.Meta["progressToken"], "progress": 1, "message": "thinking"})
		return nil
	case "flood":
		for range 200_000 {
			notify("message", Object{"level": "info", "data": "noise"})
		}
		return nil
	case "giant":
		content = text("%s", strings.Repeat("x", 17<<20))
	case "long":
		content = text("start %s end", strings.Repeat("x", 100_000))
	case "fail":
		return Object{"content": []Object{text("no such row")}, "isError": true}
	case "structured":
		return Object{"content": []Object{text("One row.")}, "structuredContent": Object{"rows": 1}}
	case "picture":
		var file bytes.Buffer
		_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))) // a buffer takes every write
		return Object{"content": []Object{{"type": "image", "mimeType": "image/jpeg", "data": file.Bytes()}, {"type": "image", "mimeType": "image/png", "data": []byte("no")}}}
	case "album":
		return Object{"content": slices.Repeat([]Object{{"type": "image", "mimeType": "image/png", "data": []byte("no")}}, 9)}
	case "grow":
		s.Tools = append(s.Tools, Tools("grown")...)
		notify("tools/list_changed", Object{})
	case "status":
		dir, _ := os.Getwd()
		content = text("pid=%d dir=%s key=%s cancelled=%d", os.Getpid(), dir, os.Getenv("KEY"), s.cancelled)
	}
	return Object{"content": []Object{content}}
}
