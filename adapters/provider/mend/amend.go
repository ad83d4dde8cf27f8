package mend

import (
	"cmp"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"icode/domain/history"
	"icode/ports"
)

// leastUsefulCap is the shortest reply worth asking for. Smaller numbers in a refusal are not caps.
const leastUsefulCap = 1024

// unwanted matches the ways to say that a field is not taken.
const unwanted = `unsupported|not (?:\w+ )?support|n't support|unknown|unrecogni[sz]ed|extra[ _](?:inputs|forbidden)|` +
	`not (?:permitted|allowed|available)|unexpected|deprecated|must be verified`

// refusal is an attempt and how it failed.
type refusal struct {
	attempt
	*ports.ModelError
}

// amendment is a change that may cure a refusal.
type amendment struct {
	quirks ports.Quirks
	// change completes "so icode", where the user would notice it.
	change string
	// passing marks a cause that may be gone by the next request, so it is not remembered.
	passing bool
	said    string
}

// amend finds the first rule that would change the request.
func amend(r refusal) (amendment, bool) {
	rules := []func() amendment{
		r.api, r.freeform, r.outputCap, r.images, r.conversation, r.thinkingStyle, r.effort, r.capField, r.field,
	}
	for _, rule := range rules {
		a := rule()
		if !reflect.DeepEqual(r.profile.Quirks.With(a.quirks), r.profile.Quirks) {
			a.said = r.Detail
			return a, true
		}
	}
	return amendment{}, false
}

func (r refusal) says(pattern string) bool { return r.find(pattern) != nil }

func (r refusal) find(pattern string) []string {
	return regexp.MustCompile(`(?i)` + pattern).FindStringSubmatch(r.Detail)
}

// number is the one that the pattern's group holds, or zero.
func (r refusal) number(pattern string) (n int) {
	if match := r.find(pattern); match != nil {
		n, _ = strconv.Atoi(match[1])
	}
	return n
}

func (r refusal) rejected() bool { return r.Failure == ports.FailureRejected }

// api moves between OpenAI's two formats, once in each direction.
func (r refusal) api() amendment {
	toChat := amendment{quirks: ports.Quirks{Format: ports.FormatChat}, change: "uses Chat Completions"}
	switch format := r.profile.Format; {
	case !r.rejected():
	case format == ports.FormatChat && r.learned.Format == "" && r.says(`v1/responses|responses (?:api|endpoint)`):
		return amendment{quirks: ports.Quirks{Format: ports.FormatResponses}, change: "uses the Responses API"}
	case format != ports.FormatResponses:
	case r.learned.Format != "" && (r.Status == http.StatusNotFound || r.Status == http.StatusMethodNotAllowed):
		// A gateway that passes on only Chat Completions, where the model calls tools only if it does not reason.
		toChat.quirks.Efforts, toChat.change = []string{"none"}, "stays with Chat Completions, and turns reasoning off"
		return toChat
	case r.learned.Format == "" && r.says(`model\S* (?:\S+ )?(?:is )?not supported (?:with|in|by) the responses api`):
		return toChat
	}
	return amendment{}
}

// freeform recognises a gateway that takes only functions as tools.
func (r refusal) freeform() (a amendment) {
	a.quirks.FunctionsOnly = r.rejected() && r.profile.Format == ports.FormatResponses && r.profile.Quirks.Patches &&
		r.says(`\bcustom\b|grammar|tools\W+\d+\W+(?:type|format|parameters)`)
	return a
}

func (r refusal) outputCap() amendment {
	asked := cmp.Or(r.request.MaxOutputTokens, r.profile.MaxOutputTokens)
	affordable, window := r.number(`can only afford (\d+)`), r.number(`max_model_len\D{0,20}(\d+)`)
	a := amendment{change: "asks for shorter replies"}
	switch {
	case affordable >= leastUsefulCap:
		a.quirks.MaxOutputTokens, a.passing = affordable, true
	case r.ContextLimit > 0 && asked > r.ContextLimit/2 && len(r.request.Tools) == 0:
		// A title or a verdict has no turn around it to fit it to the window.
		a = amendment{quirks: ports.Quirks{MaxOutputTokens: r.ContextLimit / 4}, passing: true}
	case !r.rejected() || !r.says(`max(?:imum)?[ _]?(?:completion|output|new)?[ _]?tokens|output tokens`):
	case window > 0:
		a.quirks.MaxOutputTokens = window / 4 // the rest is for the conversation
	default:
		a.quirks.MaxOutputTokens = r.largestNumberBelow(asked)
	}
	if a.quirks.MaxOutputTokens >= asked {
		return amendment{}
	}
	return a
}

// largestNumberBelow finds a limit however it is worded: the other numbers of
// such a refusal are the one asked for, the least allowed, and parts of names.
func (r refusal) largestNumberBelow(asked int) (limit int) {
	text := regexp.MustCompile(`\[(?:[a-z][^\[]*|\d+)\]$`).ReplaceAllString(r.Detail, "") // the error's code
	number := regexp.MustCompile(`[^\w.-](\d{1,3}(?:,\d{3})+|\d+)\b( \(exclusive)?`)
	for _, match := range number.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", ""))
		if match[2] != "" {
			n--
		}
		if n >= leastUsefulCap && n < asked {
			limit = max(limit, n)
		}
	}
	return limit
}

// images learns what holds for every image. One that is itself at fault is left to the turn.
func (r refusal) images() (a amendment) {
	count, bytes := r.measure()
	most := r.number(`(?:at most|up to|maximum (?:allowed )?of) (\d+)(?: image|\W*$|\W* \[)`)
	switch {
	case count == 0:
	case r.TooManyBytes:
		a.quirks.MaxRequestBytes = bytes * 3 / 4
	case r.Failure != ports.FailureImage || r.says(`format|size|dimension|pixel|decod|\btool\b`):
	case most > 0 && most < count:
		a.quirks.MaxImages = most
	case r.says(`support.*(?:image|vision)|(?:image|vision).*support`),
		r.says(`unknown variant .image|not (?:a )?multi-?modal|at most 0`):
		a.quirks.NoImages = !r.says(`unsupported image\b[^_]`)
	}
	return a
}

// conversation learns what a server demands of the messages.
func (r refusal) conversation() (a amendment) {
	switch {
	case !r.rejected() && r.Failure != ports.FailureReasoning:
	case r.says(`system (?:role|messages?|prompts?) (?:is |are )?not supported`),
		r.says(`not support 'system'|developer instruction is not`):
		a.quirks.NoSystemRole, a.quirks.AlternatingRoles = true, true
	case r.profile.Format != ports.FormatChat:
	case r.says(`roles must alternate|unexpected role 'user' after|message_order|successive user|should alternate`):
		a.quirks.AlternatingRoles = true
	case r.says(`tool.(?:call|use).id.*(?:length|must match|pattern|too long)|invalid tool.call.id`):
		a.quirks.ShortCallIDs = true
	case r.says(`missing.*thought.signature`):
		a.quirks.SignedCalls = true
	case r.says(`reasoning_content.*(?:missing|must be passed back)|missing.*reasoning_content`):
		a.quirks.ReasoningAlways = true
	case r.Failure == ports.FailureReasoning && r.says(unwanted):
		a.quirks.ReasoningNever = history.Holds(r.request.Messages, ports.OmitReasoning)
	}
	return a
}

// thinkingStyle recognises a Claude from before adaptive thinking under a name that does not say so.
func (r refusal) thinkingStyle() (a amendment) {
	a.quirks.ThinksByBudget = r.rejected() && r.profile.Format == ports.FormatMessages &&
		r.says(`adaptive thinking is not|tag 'adaptive'`)
	return a
}

// effort learns which efforts the model has, where it is not the whole field that is refused.
func (r refusal) effort() amendment {
	asked := r.profile.NearestEffort(r.profile.Tuning.Effort)
	if !r.rejected() || asked == "" || !r.says(`effort|reasoning|thinking|unsupported value`) {
		return amendment{}
	}
	amended := r.profile
	amended.Efforts = r.listedEfforts()
	if len(amended.Efforts) == 0 && r.refusesValue(asked) {
		known := r.profile.Efforts
		if known == nil {
			known = []string{"none", "low", "medium", "high", "xhigh", "max"} // few have minimal
		}
		amended.Efforts = slices.DeleteFunc(slices.Clone(known), func(level string) bool { return level == asked })
	}
	nearest := amended.NearestEffort(asked)
	if nearest == "" || nearest == asked { // nothing is left, or the effort is not at fault
		return amendment{}
	}
	return amendment{quirks: ports.Quirks{Efforts: amended.Efforts}, change: "asks for the effort " + nearest}
}

// listedEfforts are those that the refusal offers.
func (r refusal) listedEfforts() []string {
	offer := r.find(`(?:values|levels|one of|should be|must be|expected)([^.\[{]*(?:\[[^\]]*\])?)`)
	if offer == nil {
		return nil
	}
	return regexp.MustCompile(`\b(?:none|minimal|low|medium|high|xhigh|max)\b`).FindAllString(offer[1], -1)
}

func (r refusal) refusesValue(effort string) bool {
	return effort == "none" && r.says(`disabled|mandatory|turned off`) ||
		r.says(`(?:support|value|level)\W+`+regexp.QuoteMeta(effort)+`\b`)
}
