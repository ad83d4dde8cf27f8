package transport

import (
	"context"
	"io"
	"net/http"

	"icode/adapters/provider/wire"
	"icode/ports"
)

const maxDocumentBytes = 16 << 20

// Get fetches a document from the model's server, with the model's key and
// headers, and gives it to decode. The path is relative to the base URL.
func (m *Model) Get(ctx context.Context, path, query string, decode func(io.Reader) error) error {
	address := below(m.base, path, query)
	explain := m.explain
	explain.address = public(address)

	watch := newWatch(ctx, m.profile.ReadTimeout)
	defer watch.end()
	request, err := http.NewRequestWithContext(watch.ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return explain.unsendable(err)
	}
	request.Header = m.header.Clone()
	request.Header.Del("Chrys-Model-Id")
	request.Host = request.Header.Get("Host")
	response, err := m.client.Do(request) //nolint:bodyclose // the watch closes it
	if err != nil {
		return explain.unreachable(watch.cause(err))
	}
	watch.body = response.Body
	if response.StatusCode >= http.StatusMultipleChoices {
		return explain.refusedDocument(response, watch)
	}
	if err := decode(io.LimitReader(watch, maxDocumentBytes)); err != nil {
		return explain.errorf(ports.FailureRejected, err.Error(), "%s answered with something unexpected. Check the address.", explain.address)
	}
	return nil
}

func (e explainer) refusedDocument(response *http.Response, body io.Reader) *ports.ModelError {
	if target, err := response.Location(); err == nil && response.StatusCode < http.StatusBadRequest {
		return e.redirect(target)
	}
	text, _ := io.ReadAll(io.LimitReader(body, maxErrorBytes)) // the status says enough without it
	fault := wire.ParseFault(text)
	fault.Status = response.StatusCode
	explained := e.fault(fault)
	if explained.Failure == ports.FailureRejected {
		explained.Message = e.address + " refused the request. Check the address and the key."
	}
	return explained
}
