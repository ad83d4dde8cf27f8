package history

import (
	"fmt"
	"slices"

	"icode/ports"
)

// Retell rewrites messages as plain text, which is the last resort for a history that a server
// refuses: no calls, results, reasoning or images. It is what ports.OmitStructure does to stored items.
func Retell(messages []ports.Message) []ports.Message {
	retold := make([]ports.Message, 0, len(messages))
	calls := map[string]*ports.ToolCall{}
	for _, message := range messages {
		plain := ports.Message{Role: message.Role}
		// The user's side tells of calls, or the model would learn to write them as text.
		if call := calls[message.CallID]; message.Role == ports.RoleTool && call != nil {
			plain.Role = ports.RoleUser
			plain.Parts = append(plain.Parts, textPart(callHeading(call, message.Failed)))
		}
		for _, part := range message.Parts {
			switch part.Kind {
			case ports.PartText:
				plain.Parts = append(plain.Parts, textPart(part.Text))
			case ports.PartImage:
				plain.Parts = append(plain.Parts, textPart(imageOmittedText))
			case ports.PartCall:
				calls[part.Call.ID] = part.Call
			case ports.PartReasoning, ports.PartOpaque:
			}
		}
		if len(plain.Parts) > 0 {
			retold = append(retold, plain)
		}
	}
	return retold
}

func callHeading(call *ports.ToolCall, failed bool) string {
	outcome := "returned"
	if failed {
		outcome = "failed with"
	}
	return fmt.Sprintf("[Your call of %s with %s %s the tool output below. It is not from the user.]",
		call.Name, call.Arguments, outcome)
}

func textPart(text string) ports.Part { return ports.Part{Kind: ports.PartText, Text: text} }

// Stuck reports whether a turn has failed with these words since the model last replied.
func Stuck(items []ports.Item, message string) bool {
	for _, item := range slices.Backward(items) {
		if item.Reply != nil {
			break
		}
		if failure := item.Failure(); failure != nil && failure.Message == message {
			return true
		}
	}
	return false
}
