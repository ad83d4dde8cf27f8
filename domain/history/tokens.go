package history

import (
	"cmp"

	"icode/ports"
)

// imageTokens is about what providers charge for one large image.
const imageTokens = 1500

// Scale weighs requests. Of one that extends the last, it looks only at what is new.
type Scale struct {
	messages int
	last     ports.Message // the last one weighed
	size
}

type size struct{ textBytes, reasoningBytes, images int }

// Tokens estimates the size of a request.
func (s *Scale) Tokens(request ports.Request) int {
	size := s.measure(request)
	return tokens(size.textBytes+size.reasoningBytes) + size.images*imageTokens
}

// EstimateUsage guesses at the tokens of an exchange, as far as the server did not count them.
func EstimateUsage(request ports.Request, reply ports.Reply) ports.Usage {
	output := 0
	for _, part := range reply.Parts {
		output += partBytes(part)
	}
	usage := reply.Usage
	usage.Input, usage.Output, usage.Estimated = new(Scale).Tokens(request), cmp.Or(usage.Output, tokens(output)), true
	return usage
}

// WasCut reports whether a server counted so much less than it was sent that it
// must have dropped part of the prompt, and about how many tokens were sent.
func (s *Scale) WasCut(request ports.Request, counted ports.Usage) (sent int, cut bool) {
	// No real window is smaller than this: a lower count is a server that does not count.
	const smallestWindow = 1000
	sent = tokens(s.measure(request).textBytes) // servers may drop old reasoning, and price images as they like
	return sent, counted.Input >= smallestWindow && counted.Input*2 < sent
}

func (s *Scale) measure(request ports.Request) size {
	if s.messages == 0 || len(request.Messages) < s.messages || !request.Messages[s.messages-1].Same(s.last) {
		*s = Scale{}
	}
	for _, message := range request.Messages[s.messages:] {
		s.add(message.Parts)
		s.messages, s.last = s.messages+1, message
	}
	total := s.size
	total.textBytes += len(request.System)
	for _, tool := range request.Tools {
		total.textBytes += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	return total
}

func (s *size) add(parts []ports.Part) {
	for _, part := range parts {
		switch part.Kind {
		case ports.PartImage:
			s.images++
		case ports.PartReasoning:
			s.reasoningBytes += partBytes(part)
		default:
			s.textBytes += partBytes(part)
		}
	}
}

func partBytes(part ports.Part) int {
	if part.Call != nil {
		return len(part.Call.Name) + len(part.Call.Arguments)
	}
	return len(part.Text)
}

func tokens(bytes int) int { return (bytes + ports.BytesPerToken - 1) / ports.BytesPerToken }
