package intel

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/app/crash"
	"icode/domain/lsp"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	// patience is how long an edit's result waits for the servers.
	patience  = 2 * time.Second
	maxListed = 20
)

// opinion is one server's check of an edit.
type opinion struct {
	server    *Server
	revisions []ports.Revision
	withheld  Withheld
	job       *job
	// The job sets these: all that it found, and the part that the model may be told.
	raw, found findings
}

// review says which errors an edit introduced, or nothing if it knows of none.
func (c *Client) review(ctx context.Context, revisions []ports.Revision) string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	opinions := c.begin(revisions)
	broken := c.brokenSyntax(revisions)
	var parts []string
	for _, r := range opinions {
		switch {
		case !r.await(ctx):
			r.server.addOverdue(1)
			go c.reportLate(r, c.deps.Late.expect())
			parts = append(parts, r.server.Spec.Name+" is still checking this edit; any errors will come as a notice.")
		case r.job.err != nil:
			parts = append(parts, fmt.Sprintf("This edit was not checked. %v", r.job.err))
		default:
			parts = append(parts, c.describe("This edit", r.server, r.found))
			broken = slices.DeleteFunc(broken, func(d ports.Diagnostic) bool {
				return slices.ContainsFunc(r.found.errors, func(e ports.Diagnostic) bool { return e.Path == d.Path })
			})
		}
	}
	if len(broken) > 0 {
		parts = slices.Insert(parts, 0, "This edit broke the syntax:"+c.list(broken))
	}
	if len(opinions) > 0 {
		c.Announce()
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// begin hands each server the revisions of its files.
func (c *Client) begin(revisions []ports.Revision) (opinions []*opinion) {
	for _, server := range c.servers {
		own := slices.DeleteFunc(slices.Clone(revisions), func(r ports.Revision) bool {
			_, serving := c.Locate(r.Path)
			return serving != server || max(len(r.Before), len(r.After)) > maxFileBytes
		})
		switch givenUp, _ := server.standing(); {
		case len(own) == 0, givenUp:
		case !c.trusted:
			c.deps.WarnOnce(lsp.Untrusted())
		default:
			r := &opinion{server: server, revisions: own, withheld: c.Withheld()}
			r.job = server.enqueue(func(ctx context.Context, running *Running) (err error) {
				r.raw, err = running.check(ctx, own)
				r.found = running.screen(ctx, r.raw, r.withheld)
				return err
			})
			opinions = append(opinions, r)
		}
	}
	return opinions
}

// await does not wait for a server that has yet to finish with an earlier edit.
func (r *opinion) await(ctx context.Context) (done bool) {
	if _, behind := r.server.standing(); !behind {
		select {
		case <-r.job.done:
		case <-ctx.Done():
		}
	}
	select {
	case <-r.job.done:
		return true
	default:
		return false
	}
}

// brokenSyntax leaves out a file that did not parse before either, such as a template.
func (c *Client) brokenSyntax(revisions []ports.Revision) (broken []ports.Diagnostic) {
	for _, r := range revisions {
		for _, source := range revisions {
			if source.Path == r.MovedFrom {
				r.Before = source.Before
			}
		}
		fault := c.deps.Syntax.Check(r.Path, r.After)
		if fault == nil || c.deps.Syntax.Check(r.Path, r.Before) != nil {
			continue
		}
		if c.Withheld()(r.Path) {
			fault.Message = "it does not parse" // the parser's words may quote the file
		}
		broken = append(broken, *fault)
	}
	return broken
}

func (c *Client) reportLate(r *opinion, reported func()) {
	defer reported()
	crash.Warn("A late check", c.deps.WarnOnce, func() {
		c.noteLate(r)
		if c.deps.Pool.life.Err() == nil {
			c.Announce()
		}
	})
}

// noteLate waits for an overdue opinion, and leaves it for the model's next step.
func (c *Client) noteLate(r *opinion) {
	defer r.server.addOverdue(-1)
	<-r.job.done
	err := r.job.err
	if err == nil && len(r.raw.errors) > 0 { // the model may have gone on to mend them
		again := r.server.enqueue(func(ctx context.Context, running *Running) error {
			remaining, err := running.recheck(ctx, r.raw)
			r.found = running.screen(ctx, remaining, r.withheld)
			return err
		})
		<-again.done
		err = again.err
	}
	edit := "Your earlier edit of " + c.Name(r.revisions[0].Path)
	if others := len(r.revisions) - 1; others > 0 {
		edit += " and " + ports.Counted(others, "other file")
	}
	if err != nil {
		c.deps.Late.add(fmt.Sprintf("%s was not checked. %v", edit, err), false)
	} else {
		c.deps.Late.add(c.describe(edit, r.server, r.found), len(r.found.errors) > 0)
	}
}

func (c *Client) describe(edit string, server *Server, f findings) string {
	var lines []string
	if count := len(f.errors) + f.withheld; count > 0 {
		lines = append(lines, fmt.Sprintf("%s introduced %s (%s):%s",
			edit, ports.Counted(count, "error"), server.Spec.Name, c.list(f.errors)))
	}
	if f.withheld > 0 {
		lines = append(lines, fmt.Sprintf("[%d in files that you may not read.]", f.withheld))
	}
	if f.partial {
		lines = append(lines, fmt.Sprintf("[%s was checked by %s against only %d of the files that may import it.]",
			edit, server.Spec.Name, len(f.checked)-1))
	}
	return strings.Join(lines, "\n")
}

func (c *Client) list(errors []ports.Diagnostic) string {
	var text strings.Builder
	for _, d := range errors[:min(len(errors), maxListed)] {
		fmt.Fprintf(&text, "\n%s:%d: %s", c.Name(d.Path), d.Line+1, termtext.Plain(d.Message))
	}
	if more := len(errors) - maxListed; more > 0 {
		fmt.Fprintf(&text, "\n[%d more are not listed.]", more)
	}
	return text.String()
}
