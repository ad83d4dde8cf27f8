package session

import (
	"context"

	"icode/app/check"
	rules "icode/domain/check"
	"icode/ports"
)

const checkTopic = "check"

// checks keeps the standing check that the user has given this session.
type checks struct {
	session *session
	own     *ports.Check // nil leaves it to the settings
}

func (c *checks) restore() { c.session.journal.recall(checkTopic, &c.own) }

func (c *checks) set(ctx context.Context, own *ports.Check) error {
	if own != nil {
		if err := rules.Validate(own.Command, nil); err != nil {
			return err
		}
	}
	if err := c.session.journal.keep(ctx, checkTopic, own); err != nil {
		return err
	}
	c.own = own
	return nil
}

// standing is the check of a turn that brings none. Its command is empty if there is none.
func (c *checks) standing() ports.Check {
	if c.own != nil {
		return *c.own
	}
	return check.FromSettings(c.session.agent.Config.Settings())
}

// forTurn is the check that holds a turn: the goal's, the prompt's or the standing one.
func (c *checks) forTurn(asked check.Request) check.Request {
	if asked.Command == "" && c.session.caller == nil { // a sub-agent's work is covered by its caller's check
		asked.Check, asked.Standing = c.standing(), true
	}
	return c.session.goals.keeper.Check(asked, c.session.agent.CanReportOnGoals)
}
