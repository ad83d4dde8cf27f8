package slash

import (
	"context"
	"strings"

	"icode/ports"
)

// Trust is the user's trust in the project of one directory.
type Trust interface {
	Review() (ports.TrustReview, error)
	Grant(context.Context) error
	Revoke(context.Context) error
}

// trust gives a review, and grants only when the call confirms the review that holds now.
func trust(ctx context.Context, c call) (ports.SlashResult, error) {
	project := c.Trust(c.before.Info.Dir)
	change := project.Revoke
	switch c.Argument {
	case "revoke":
	case "":
		review, err := project.Review()
		if err != nil || c.Confirms != review.Digest {
			return ports.SlashResult{View: ports.SlashView{Trust: &review}}, err
		}
		change = project.Grant
	default:
		return fail(ports.CodeInvalidInput, "Write /trust to see what it would let in, or /trust revoke.")
	}
	if err := change(ctx); err != nil {
		return ports.SlashResult{}, err
	}
	return rebuild(ctx, c)
}

func permissions(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument != "" {
		rule, revoke := strings.CutPrefix(c.Argument, "revoke ")
		if !revoke {
			return fail(ports.CodeInvalidInput,
				"Write /permissions, or /permissions revoke and a rule as it is listed.")
		}
		if _, err := c.session.Do(ctx, ports.RevokeRule{Rule: strings.TrimSpace(rule)}); err != nil {
			return ports.SlashResult{}, err
		}
	}
	receipt, err := c.session.Do(ctx, ports.ReadPermissions{})
	return ports.SlashResult{View: ports.SlashView{Permissions: receipt.Permissions}}, err
}

// addDir takes an absolute path.
func addDir(ctx context.Context, c call) (ports.SlashResult, error) {
	_, err := c.session.Do(ctx, ports.Reconfigure{AddDir: c.Argument})
	return ports.SlashResult{View: ports.SlashView{AddedDir: c.Argument}}, err
}
