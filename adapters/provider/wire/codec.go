// Package wire is what the wire formats share: the shape of a codec, a profile's
// request options, forgiving JSON types, and the classification of failures.
// It does no I/O.
package wire

import (
	"errors"
	"net/http"

	"icode/ports"
)

// Codec speaks one wire format for one profile. It is safe for concurrent use.
type Codec interface {
	// Path is the endpoint, relative to the profile's base URL. It may end in a query.
	Path() string
	// Sign adds the key and the format's own headers to those that the user set.
	Sign(http.Header)
	// Encode gives equal bytes for equal requests.
	Encode(ports.Request) (Payload, error)
	NewDecoder(onDelta func(ports.Delta)) Decoder
}

// Decoder assembles one reply from the JSON objects of a response. A response
// that is not streamed is a single event.
type Decoder interface {
	Decode(Event) error
	Progress() Progress
	// Reply returns ErrCutOff if the events so far do not make a whole reply.
	Reply() (ports.Reply, error)
}

// Event is one JSON object of a response, or the end marker.
type Event struct {
	Name string // the server-sent event's name, if it had one
	Data []byte // reused for the next event
	End  bool   // the [DONE] marker, which has no data
}

// Progress says how much of a reply has arrived.
type Progress int

// The stages of a reply.
const (
	Open     Progress = iota // more must follow
	Complete                 // whole, though token counts may follow
	Closed                   // nothing of use follows
)

// ErrCutOff reports a reply that ended before it was whole.
var ErrCutOff = errors.New("the reply ended before it was complete")

// SignBearer sends the key, if there is one, unless the user set the header.
func SignBearer(header http.Header, key string) {
	if key != "" && header.Get("Authorization") == "" {
		header.Set("Authorization", "Bearer "+key)
	}
}
