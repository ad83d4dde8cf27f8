package mend

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"icode/ports"
)

const imageLeftOut = "[An image was left out here, because the server does not take it.]"

// attempt is a profile and a request as learned quirks leave them.
type attempt struct {
	endpoint Endpoint
	learned  ports.Quirks
	profile  ports.ModelProfile
	request  ports.Request
	// imagesLeftOut counts the oldest images, which are not sent.
	imagesLeftOut int
}

func newAttempt(profile ports.ModelProfile, request ports.Request, learned ports.Quirks) attempt {
	a := attempt{learned: learned, profile: profile, request: request}
	a.fitProfile()
	a.fitRequest()
	return a
}

func (a *attempt) fitProfile() {
	p, learned := &a.profile, a.learned
	learned.Omit = slices.DeleteFunc(slices.Clone(learned.Omit), func(field string) bool { return !a.mayOmit(field) })
	p.Quirks, p.Format = p.Quirks.With(learned), cmp.Or(learned.Format, p.Format)
	if limit := learned.MaxOutputTokens; limit > 0 {
		p.MaxOutputTokens = min(p.MaxOutputTokens, limit)
		p.Tuning.MaxOutput = min(cmp.Or(p.Tuning.MaxOutput, limit), limit)
		a.request.MaxOutputTokens = min(a.request.MaxOutputTokens, limit)
	}
	if learned.Efforts != nil {
		p.Efforts = learned.Efforts
		if len(p.Efforts) == 1 { // the server's default may be another
			p.Tuning.Effort = p.Efforts[0]
		}
	}
	p.Stream = p.Stream && !learned.Omits("stream")
}

func (a *attempt) fitRequest() {
	r, quirks := &a.request, a.profile.Quirks
	if quirks.NoSystemRole && r.System != "" {
		first := ports.Message{Role: ports.RoleUser, Parts: []ports.Part{{Kind: ports.PartText, Text: r.System}}}
		r.System, r.Messages = "", append([]ports.Message{first}, r.Messages...)
	}
	if quirks.NoImages || quirks.MaxImages > 0 || quirks.MaxRequestBytes > 0 {
		a.imagesLeftOut = imagesOverLimit(r.Messages, quirks)
		r.Messages = withoutOldestImages(r.Messages, a.imagesLeftOut)
	}
}

// mayOmit spares what the user set, unless it only tunes the sampling: a request
// without their limit, route or format is not the one that they asked for.
func (a *attempt) mayOmit(field string) bool {
	return !a.userSet(field) || slices.Contains(samplingFields(), field)
}

func (a *attempt) userSet(field string) bool {
	written, _ := json.Marshal([]any{a.profile.Options, a.profile.Tuning.Params}) // both hold valid JSON
	return hasField(string(written), field)
}

// sends reports whether the request has a field outside its conversation.
func (a *attempt) sends(field string) bool {
	sample := ports.Request{SessionID: a.request.SessionID, System: "-"}
	if len(a.request.Tools) > 0 {
		sample.Tools = []ports.ToolSpec{{Name: "-"}}
	}
	body, err := a.endpoint.Body(sample)
	return err == nil && hasField(body.String(), field)
}

func hasField(encoded, field string) bool { return strings.Contains(encoded, `"`+field+`":`) }

// losses are what the user gave, and the model did not get. They hold for a remembered refusal too.
func (a *attempt) losses(stop ports.StopReason) (warnings []ports.Warning) {
	model := a.profile.ModelID
	switch {
	case a.imagesLeftOut > 0 && a.profile.Quirks.NoImages:
		warnings = append(warnings, ports.Warnf("content_omitted",
			"The server refuses images for %s; going on without. Choose a model with vision to have them seen.", model))
	case a.imagesLeftOut > 0:
		warnings = append(warnings, ports.Warnf("content_omitted",
			"The server does not take this many images in one request, so the oldest are left out."))
	}
	if limit := a.learned.MaxOutputTokens; stop == ports.StopLength && limit > 0 && limit == a.profile.MaxOutputTokens {
		warnings = append(warnings, ports.Warnf("request_mended",
			"The server allows replies of only %d tokens from %s, whatever max_output_tokens says.", limit, model))
	}
	for _, field := range a.profile.Quirks.Omit {
		if a.userSet(field) {
			warnings = append(warnings, ports.Warnf("request_mended",
				"The server refuses %s for %s, so it is not sent. Remove it from chat_options or request_params.",
				field, model))
		}
	}
	return warnings
}

// imagesOverLimit counts the oldest images that have to go. Past the limit in bytes it makes room for
// more than the next one, so that the start of the request, which the server has cached, seldom changes.
func imagesOverLimit(messages []ports.Message, quirks ports.Quirks) (over int) {
	var kept []int // their sizes
	total := 0
	dropOldest := func() { total, kept, over = total-kept[0], kept[1:], over+1 }
	for _, message := range messages {
		for _, part := range message.Parts {
			total += partBytes(part)
			if part.Kind == ports.PartImage {
				kept = append(kept, partBytes(part))
			}
		}
		for quirks.NoImages && len(kept) > 0 || quirks.MaxImages > 0 && len(kept) > quirks.MaxImages {
			dropOldest()
		}
		if limit := quirks.MaxRequestBytes; limit > 0 && total > limit {
			for len(kept) > 1 && total > limit/2 || len(kept) == 1 && total > limit {
				dropOldest()
			}
		}
	}
	return over
}

func withoutOldestImages(messages []ports.Message, count int) []ports.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		for j, part := range messages[i].Parts {
			if count > 0 && part.Kind == ports.PartImage {
				messages[i].Parts = slices.Clone(messages[i].Parts)
				messages[i].Parts[j] = ports.Part{Kind: ports.PartText, Text: imageLeftOut}
				count--
			}
		}
	}
	return messages
}

// measure counts the images of the request, and about how many bytes its conversation takes.
func (a *attempt) measure() (images, bytes int) {
	for _, message := range a.request.Messages {
		for _, part := range message.Parts {
			bytes += partBytes(part)
			if part.Kind == ports.PartImage {
				images++
			}
		}
	}
	return images, bytes
}

func partBytes(part ports.Part) int {
	switch {
	case part.Image != nil:
		return base64.StdEncoding.EncodedLen(len(part.Image.Data))
	case part.Call != nil:
		return len(part.Call.Arguments) + len(part.Opaque)
	}
	return len(part.Text) + len(part.Opaque)
}
