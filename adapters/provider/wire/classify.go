package wire

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// Failure says what can be done about the fault. Words count for more than the
// status, which servers choose freely: an overflow may be a 400, a 413 or a 500.
func (f *Fault) Failure() ports.Failure {
	text := f.words()
	switch {
	case f.Status == http.StatusUnauthorized:
		return ports.FailureAuth
	case text.badGeneration(): // early, since it quotes the model, which may have written any word
		return ports.FailureMalformed
	case f.Status == http.StatusPaymentRequired, text.spentQuota():
		return ports.FailureQuota
	case text.has("request too large") && text.has("(tpm)"): // more than a whole minute's allowance
		return ports.FailureOverflow
	case f.Status == http.StatusTooManyRequests, text.has("throttling"):
		return ports.FailureTransient
	case text.overflow():
		return ports.FailureOverflow
	case text.has("content_filter", "content_policy", "content management policy", "content filtering policy",
		"content exists risk", "data_inspection_failed", "flagged"):
		return ports.FailureFiltered
	case f.Status == http.StatusForbidden, text.has("authentication_error", "permission_error", "invalid_api_key",
		"api key not valid", "valid api key", "incorrect api key"):
		return ports.FailureAuth
	case f.Status > http.StatusInternalServerError:
		return ports.FailureTransient
	case text.has("roles must alternate", "system role not supported"): // llama.cpp sends these as a 500
		return ports.FailureRejected
	case text.refusedReasoning():
		return ports.FailureReasoning
	case text.has("image", "multimodal", "multi-modal") && f.Status != http.StatusNotFound,
		text.has("image input", "tool call should be 'input text'"):
		return ports.FailureImage
	case f.Status == http.StatusRequestEntityTooLarge, f.TooManyBytes():
		return ports.FailureOverflow
	case f.Status == http.StatusRequestTimeout, f.Status == http.StatusInternalServerError,
		f.Status == 0 && text.passing():
		return ports.FailureTransient
	}
	return ports.FailureRejected
}

// TooManyBytes reports whether a request was refused for its size in bytes, and not in tokens.
func (f *Fault) TooManyBytes() bool {
	text := f.words()
	return f.Status == http.StatusRequestEntityTooLarge && !text.has("token") ||
		text.has("request_too_large", "body exceeds", "payload size exceeds", "entity too large", "payload too large",
			"body too large", "body is too large")
}

// words is what a server said, in lower case.
type words string

func (f *Fault) words() words {
	if strings.HasPrefix(f.Message, "<") {
		return "" // a proxy's web page, whose markup may hold any word
	}
	return words(strings.ToLower(f.Error() + " " + f.details))
}

func (w words) has(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(string(w), phrase) })
}

func (w words) matches(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(string(w))
}

func (w words) badGeneration() bool {
	return w.has("tool_use_failed", "output_parse_failed", "json_validate_failed", "schema_enforcement_failed",
		"malformed_response", "malformed_function_call", "error parsing tool call", "failed to parse tool call")
}

// spentQuota tells a limit that holds for hours from one that the next minute lifts.
func (w words) spentQuota() bool {
	return w.has("insufficient_quota", "insufficient balance", "insufficient credits", "credit balance", "余额不足",
		"billing_hard_limit", "billing_error", "usage_limit_reached", "usage limit reached", "usagelimiterror",
		"api usage limits", "exceeded_current_quota", "spending limit", "budget has been exceeded", "out of budget",
		"key limit exceeded") ||
		w.has("exceeded your current quota") && !w.has("retry in", "resource_exhausted") ||
		w.has("quota", "limit") && w.matches(`\blimit: 0(?:,|\s|$)|per[ _-]?day`) ||
		w.matches(`\b(?:daily|weekly|monthly) (?:\w+ )?(?:limit|quota)`) ||
		w.matches(`\[(?:1113|1304|1308|1309|1310)\]`) // Z.ai's codes, whose words may be Chinese
}

func (w words) overflow() bool {
	ofContext := w.matches(`context[ _](?:length|window|size|limit)`) && !w.has("maximum value for") // a reply's cap
	return ofContext && w.has("exceed", "maximum", "longer", "greater", "only", "but the") ||
		w.matches(`(?:prompt|input|request|conversation) (?:is )?too long`) ||
		w.matches(`maximum (?:prompt|model|allowed input) length`) ||
		w.matches(`(?:prompt|input) token count.*exceeds|input tokens exceed|inputs. tokens \+ .max_new_tokens`) ||
		w.has("context window", "available context size", "exceeded model token limit", "prompt exceeds max length",
			"reduce the length of the messages", "reduce your message size", "range of input length", "too many tokens",
			"token limit exceeded", "tokens_limit_reached", "[1261]")
}

func (w words) refusedReasoning() bool {
	return w.has("signature") && w.has("thinking") ||
		w.has("encrypted_content", "encrypted content", "reasoning_content", "reasoning_details", "thought_signature",
			"thought signature", "redacted_thinking", "`thinking` block", "thinking block", "thinking.signature",
			"'rs_", "type 'reasoning'", "'reasoning' item", "].reasoning", "assistant.reasoning", "property 'reasoning'")
}

// passing recognises a fault inside a stream, which has no status to go by.
func (w words) passing() bool {
	return !w.has("invalid_") && w.has("overload", "rate_limit", "rate limit", "too many requests", "server_error",
		"server error", "api_error", "internal", "unavailable", "timeout", "timed out", "try again", "retry", "capacity",
		"busy", "high demand", "upstream", "connection", "network", "resource_exhausted")
}

// ContextLimit is the window that an overflow states, or zero.
func (f *Fault) ContextLimit() int {
	if f.Window > 0 {
		return f.Window
	}
	const number = `\(?(\d[\d,]*)`
	for _, pattern := range []string{
		`maximum (?:context|prompt|model|allowed input) length(?: is| of)? ` + number,
		`context (?:size|window|length)(?: is| of only| of)? ` + number,
		`(?:tokens allowed|token limit:|exceeds the (?:configured )?limit of|while limit is) ` + number,
		`request too large.*\(tpm\): limit ` + number,
		`(?:\d(?: tokens)? >|max_new_tokens. must be <=|input length should be \[1,) ` + number,
		number + ` maximum context length`,
	} {
		if match := regexp.MustCompile(`(?i)` + pattern).FindStringSubmatch(f.Message); match != nil {
			limit, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 32)
			return int(limit)
		}
	}
	return 0
}

// Filtered is the fault of a reply that a server stopped for what it said.
func Filtered(reason string) *Fault { return stopped("content_filter", reason) }

// Aborted is the fault of a reply that a server gave up on.
func Aborted(reason string) *Fault { return stopped("server_error", reason) }

// Malformed is the fault of a reply that the server could not make sense of.
func Malformed(reason string) *Fault { return stopped("malformed_response", reason) }

// WindowFull is the fault of a reply that ran into the end of the context window.
func WindowFull(reason string) *Fault { return stopped("context_length_exceeded", reason) }

func stopped(code, reason string) *Fault {
	return &Fault{Code: code, Message: "stop reason: " + reason}
}

// Costing notes the tokens that the failed reply used.
func (f *Fault) Costing(usage ports.Usage) *Fault {
	f.Usage = usage
	return f
}
