package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// Fault is a failure in a server's own words, from an error response or from
// inside a stream.
type Fault struct {
	Status  int    // the HTTP status, or one that the error quotes; zero if neither
	Code    string // its type and code, for programs
	Message string
	Window  int // the context window, where the error has a field for it
	Usage   ports.Usage

	details string // Google's, which name the quota that was spent
}

func (f *Fault) Error() string {
	if f.Code == "" || f.Message == "" {
		return f.Code + f.Message
	}
	return f.Message + " [" + f.Code + "]"
}

// IsError reports whether an "error" field holds an error. Some servers send an
// empty one with every chunk.
func IsError(field json.RawMessage) bool {
	if IsNull(field) || string(field) == "false" || string(field) == `""` {
		return false
	}
	var members map[string]Literal
	if json.Unmarshal(field, &members) != nil {
		return true
	}
	for _, value := range members {
		if value != "" && value != "0" {
			return true
		}
	}
	return false
}

type errorObject struct {
	Error    json.RawMessage `json:"error"`
	Message  Literal         `json:"message"`
	Detail   Literal         `json:"detail"`
	Type     Literal         `json:"type"`
	Code     Literal         `json:"code"`
	Status   Literal         `json:"status"`
	Param    Literal         `json:"param"`
	Details  Literal         `json:"details"`
	Window   Count           `json:"n_ctx"` // llama.cpp
	Metadata struct {
		Raw Literal `json:"raw"` // OpenRouter quotes the provider behind it
	} `json:"metadata"`
}

// ParseFault reads an error in any of the usual shapes: an object, bare or under
// "error", a list of those, or plain text.
func ParseFault(data []byte) *Fault {
	data = bytes.TrimSpace(data)
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	var object errorObject
	if Unmarshal(data, &object) != nil {
		return &Fault{Message: string(data)}
	}
	var name string
	if json.Unmarshal(object.Error, &name) != nil {
		_ = Unmarshal(object.Error, &object) // the inner fields, if any, replace the outer
	}
	fault := &Fault{Window: int(object.Window), details: string(object.Details)}
	var codes []string
	for _, code := range []Literal{object.Type, object.Code, object.Status} {
		if status, err := strconv.Atoi(string(code)); err == nil && status >= 400 && status < 600 {
			fault.Status = status
		} else if code != "" && code != "error" && !slices.Contains(codes, string(code)) {
			codes = append(codes, string(code))
		}
	}
	if object.Param != "" {
		codes = append(codes, "param "+string(object.Param))
	}
	fault.Code = strings.Join(codes, ", ")
	words := strings.TrimSpace(name + " " + string(cmp.Or(object.Message, object.Detail)) + " " + string(object.Metadata.Raw))
	fault.Message = cmp.Or(words, string(data))
	return fault
}
