package transport

import (
	"io"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// batch joins the deltas that arrived together, so that a fast stream wakes its
// listeners once for each read. Nothing is held while it waits for the server.
type batch struct {
	body    io.Reader
	onDelta func(ports.Delta)

	kind ports.PartKind
	text []byte
}

func (b *batch) Read(p []byte) (int, error) {
	b.flush()
	return b.body.Read(p)
}

func (b *batch) add(delta ports.Delta) {
	if delta.Kind != b.kind {
		b.flush()
	}
	b.kind, b.text = delta.Kind, append(b.text, delta.Text...)
}

func (b *batch) flush() {
	wire.Emit(b.onDelta, b.kind, string(b.text))
	b.text = b.text[:0]
}
