package slash

import (
	"context"

	"icode/ports"
)

func compact(_ context.Context, c call) (ports.SlashResult, error) {
	return ports.SlashResult{Turn: ports.Compact{Focus: c.Argument}}, nil
}

func retry(context.Context, call) (ports.SlashResult, error) {
	return ports.SlashResult{Turn: ports.Retry{}}, nil
}

func rename(ctx context.Context, c call) (ports.SlashResult, error) {
	_, err := c.session.Do(ctx, ports.Rename{Title: c.Argument})
	info := c.session.State().Info
	return ports.SlashResult{Text: "Title: " + info.Title, View: ports.SlashView{Switched: &info}}, err
}

func fork(ctx context.Context, c call) (ports.SlashResult, error) {
	record, err := c.Archive.Fork(ctx, c.before.Info.ID)
	text := "Forked as `" + ports.ShortID(record.ID) + "`. " +
		"The copy is in the list of sessions; this is still the original."
	return ports.SlashResult{Text: text, View: ports.SlashView{Fork: &record}}, err
}

func export(ctx context.Context, c call) (ports.SlashResult, error) {
	saved, err := c.Exporter.Save(ctx, c.before.Info.ID, "", c.before.Info.Dir, c.Argument)
	return ports.SlashResult{Text: "Exported to `" + saved + "`", View: ports.SlashView{Exported: saved}}, err
}
