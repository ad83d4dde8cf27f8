package transport

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"icode/adapters/provider/wire"
	"icode/domain/clip"
	"icode/ports"
)

const (
	maxDetailBytes = 1000
	// minSecretBytes spares placeholder keys such as "none" or "ollama", which are
	// also words of error messages.
	minSecretBytes = 7
)

// explainer puts the failures of one endpoint into words that hold no secret.
type explainer struct {
	profile ports.ModelProfile
	address string
	secrets []string // longest first
}

func newExplainer(profile ports.ModelProfile, endpoint *url.URL, extra map[string]string) explainer {
	password, _ := endpoint.User.Password()
	secrets := []string{profile.APIKey, password}
	for _, value := range slices.Concat(slices.Collect(maps.Values(profile.Headers)), slices.Collect(maps.Values(extra))) {
		secrets = append(secrets, value, strings.TrimPrefix(value, "Bearer "))
	}
	for _, values := range endpoint.Query() {
		secrets = append(secrets, values...)
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecretBytes })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return explainer{profile: profile, address: public(endpoint), secrets: secrets}
}

// public is an address without its password and query.
func public(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}

func (e explainer) errorf(failure ports.Failure, detail, format string, args ...any) *ports.ModelError {
	for _, secret := range e.secrets {
		detail = strings.ReplaceAll(detail, secret, "[redacted]")
	}
	if strings.HasPrefix(detail, "<") {
		detail = pageTitle(detail)
	}
	detail = strings.Join(strings.Fields(strings.ToValidUTF8(detail, "?")), " ")
	if len(detail) > maxDetailBytes {
		detail = clip.Head(detail, maxDetailBytes) + "…"
	}
	return &ports.ModelError{Failure: failure, Message: fmt.Sprintf(format, args...), Detail: detail}
}

// pageTitle stands in for a web page, whose markup would tell a reader nothing.
func pageTitle(page string) string {
	if title := regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`).FindStringSubmatch(page); title != nil {
		return "a web page: " + title[1]
	}
	return page
}

func (e explainer) unsendable(err error) *ports.ModelError {
	return e.errorf(ports.FailureRejected, err.Error(), "The request for %s could not be written.", e.profile.ModelID)
}

func (e explainer) redirect(target *url.URL) *ports.ModelError {
	return e.errorf(ports.FailureRejected, "redirect to "+public(target),
		"%s redirects to another address, where the key and the conversation are not sent. If you trust it, put it in base_url.", e.address)
}

// unreachable explains a request that got no response.
func (e explainer) unreachable(err error) *ports.ModelError {
	if errors.Is(err, errSilent) {
		return e.silent()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its text repeats the address, query and all
	}
	detail := err.Error()
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case is[*tls.CertificateVerificationError](err):
		return e.errorf(ports.FailureRejected, detail,
			"The certificate of %s is not trusted. Name its authority's file in SSL_CERT_FILE, or set verify_ssl: false in the model profile.", e.address)
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err):
		return e.errorf(ports.FailureRejected, detail, "%s does not speak HTTPS. Try http:// in base_url.", e.address)
	case is[*net.AddrError](err), strings.Contains(detail, "malformed HTTP"):
		return e.errorf(ports.FailureRejected, detail, "%s is not the address of an HTTP server. Check base_url.", e.address)
	case operation != nil && operation.Op == "remote error":
		return e.errorf(ports.FailureRejected, detail, "%s refused the secure connection. Check base_url.", e.address)
	case operation != nil && (operation.Op == "proxyconnect" || strings.HasPrefix(operation.Op, "socks")):
		return e.errorf(ports.FailureUnreachable, detail,
			"The proxy for %s cannot be reached. Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY, or set bypass_proxy: true in the model profile.", e.address)
	case is[*net.DNSError](err):
		return e.errorf(ports.FailureUnreachable, detail, "The host of %s was not found. Check the network and base_url.", e.address)
	case operation != nil && operation.Op == "dial":
		return e.errorf(ports.FailureUnreachable, detail, "Cannot connect to %s. Check that the server is running and that base_url is right.", e.address)
	}
	return e.errorf(ports.FailureTransient, detail, "The connection to %s failed before a reply came.", e.address)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func (e explainer) silent() *ports.ModelError {
	return e.errorf(ports.FailureTimeout, "",
		"%s sent nothing for %s. If %s is just slow, raise http_read_timeout in the model profile.", e.address, e.profile.ReadTimeout, e.profile.ModelID)
}

// brokenReply explains a successful response that gave no reply.
func (e explainer) brokenReply(err error) *ports.ModelError {
	if fault, ok := errors.AsType[*wire.Fault](err); ok {
		return e.fault(fault)
	}
	switch {
	case errors.Is(err, errSilent):
		return e.silent()
	case errors.Is(err, errTooLarge):
		return e.errorf(ports.FailureRejected, "", "The reply from %s is over the limit of %d MiB an event or %d MiB a stream. Lower max_output_tokens.",
			e.address, maxEventBytes>>20, maxStreamBytes>>20)
	case is[notReplyError](err):
		return e.errorf(ports.FailureRejected, err.Error(), "%s answered with something other than a model's reply. %s", e.address, e.addressAdvice())
	}
	return e.errorf(ports.FailureTransient, err.Error(), "The reply from %s was cut off.", e.address)
}

func (e explainer) addressAdvice() string {
	if e.profile.Format == ports.FormatMessages {
		return "Check provider and base_url."
	}
	if e.profile.Format == ports.FormatGemini {
		return "Check api_style and base_url, which usually ends in /v1beta."
	}
	return "Check api_style and base_url, which usually ends in /v1."
}

// fault explains a failure that the server reported.
func (e explainer) fault(fault *wire.Fault) *ports.ModelError {
	failure := fault.Failure()
	explained := e.errorf(failure, fault.Error(), "%s", e.advice(failure, fault))
	explained.Status, explained.Usage = fault.Status, fault.Usage
	if fault.Status != 0 {
		explained.Detail = strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", fault.Status, explained.Detail), ": ")
	}
	if failure == ports.FailureOverflow {
		explained.ContextLimit, explained.TooManyBytes = fault.ContextLimit(), fault.TooManyBytes()
	}
	return explained
}

func (e explainer) advice(failure ports.Failure, fault *wire.Fault) string {
	address, model, status := e.address, e.profile.ModelID, fault.Status
	switch {
	case failure == ports.FailureAuth && e.profile.APIKey == "":
		return fmt.Sprintf("%s wants an API key, and none is set. Set %s.", address, keyHint(e.profile))
	case failure == ports.FailureAuth:
		return fmt.Sprintf("%s did not accept the API key for %s. Check %s.", address, model, keyHint(e.profile))
	case failure == ports.FailureQuota:
		return fmt.Sprintf("The account at %s is out of credit or quota for %s. Add credit, or choose another model.", address, model)
	case failure == ports.FailureFiltered:
		return fmt.Sprintf("The content filter of %s stopped %s. Reword the request, or choose another model. "+
			"If something earlier sets it off, take that turn back with /rollback.", address, model)
	case failure == ports.FailureMalformed:
		return fmt.Sprintf("%s could not parse what %s wrote. If this goes on, choose another model.", address, model)
	case failure == ports.FailureOverflow && fault.TooManyBytes():
		return fmt.Sprintf("The request has more bytes than %s accepts. Shorten it, or raise the server's limit.", address)
	case failure == ports.FailureOverflow:
		return fmt.Sprintf("The conversation does not fit the context window of %s at %s. Shorten the request, or choose a model with a larger window.", model, address)
	case failure == ports.FailureReasoning:
		return fmt.Sprintf("%s refused the earlier reasoning of %s. If this goes on, start a new session.", address, model)
	case failure == ports.FailureImage:
		return fmt.Sprintf("%s refused an image. If %s cannot see images, set vision: false in the model profile.", address, model)
	case status == http.StatusTooManyRequests:
		return fmt.Sprintf("%s is limiting the rate of requests for %s.", address, model)
	case failure == ports.FailureTransient:
		return fmt.Sprintf("%s is overloaded or failed while running %s.", address, model)
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return fmt.Sprintf("%s does not exist, or has no model %q. Check the model id. %s", address, model, e.addressAdvice())
	}
	return fmt.Sprintf("%s rejected the request for %s. Check the model id, max_output_tokens and chat_options.", address, model)
}
