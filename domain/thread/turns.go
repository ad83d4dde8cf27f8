package thread

import (
	"icode/ports"
)

// Reason is how a turn ended.
type Reason string

// The reasons.
const (
	Completed Reason = "completed"
	Cancelled Reason = "cancelled"
	Failed    Reason = "failed"
	Blocked   Reason = "blocked" // by a hook
)

// Turn is what another session may read of a turn: none of its calls or their output.
type Turn struct {
	Number int
	// Said is the messages that it was given, and then its answer if it has one.
	Said    []Said
	Reason  Reason
	Failure string
	// End is the Seq of the item that ended it.
	End int
}

// Said is a message or an answer.
type Said struct {
	Seq int
	// Speaker is User, Agent, or the sender of a message.
	Speaker, Text string
}

// Finished lists the turns of a conversation that have ended. A last one that shows no
// end is left out, since it may be running.
func Finished(items []ports.Item) (turns []Turn) {
	for start, i := 0, 0; i < len(items); i++ {
		last := i == len(items)-1
		if !last && items[i+1].Turn == items[i].Turn {
			continue
		}
		turn := summarise(items[start : i+1])
		if turn.Reason == "" && !last { // its process was killed
			turn.Reason, turn.End = Cancelled, items[i].Seq
		}
		if turn.Reason != "" && len(turn.Said) > 0 {
			turns = append(turns, turn)
		}
		start = i + 1
	}
	return turns
}

func summarise(items []ports.Item) Turn {
	turn := Turn{Number: items[0].Turn}
	var answer, sent []Said
	for _, item := range items {
		switch reply, failure := item.Reply, item.Failure(); {
		case item.User != nil:
			turn.Said, turn.Reason = append(turn.Said, Said{item.Seq, speaker(*item.User), item.User.Text}), ""
		case item.Result != nil && item.Result.View.Message != nil && item.Result.View.Message.To == "":
			sent = append(sent, Said{item.Seq, "Agent", item.Result.View.Message.Text})
		case reply != nil && len(reply.Calls()) == 0 && reply.Stop != ports.StopInterrupted &&
			reply.Stop != ports.StopPaused:
			answer, turn.Reason, turn.End = []Said{{item.Seq, "Agent", reply.Text()}}, Completed, item.Seq
		case reply != nil:
			answer, turn.Reason = nil, ""
		case failure != nil:
			turn.Reason, turn.Failure, turn.End = Failed, failure.Message, item.Seq
			if failure.Code == ports.CodeHookBlocked {
				turn.Reason = Blocked
			}
		case item.Notice != nil && item.Notice.Text == ports.InterruptedNotice:
			turn.Reason, turn.End = Cancelled, item.Seq
		}
	}
	if turn.Reason == Completed || turn.Reason == Cancelled {
		turn.Failure = "" // it was taken up again
	}
	if len(sent) > 0 { // a Bot's plain text is for nobody
		answer = sent
	}
	turn.Said = append(turn.Said, answer...)
	return turn
}

func speaker(message ports.UserMessage) string {
	if message.From != "" {
		return "Message"
	}
	return "User"
}
