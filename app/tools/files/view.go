package files

import (
	"context"
	_ "embed"
	"fmt"

	"icode/app/picture"
	"icode/app/tools"
	"icode/ports"
)

//go:embed view_image.md
var viewDescription string

type viewArgs struct {
	Path string `json:"path" jsonschema:"The image"`
}

func (s *set) viewTool() ports.Tool {
	spec := ports.ToolSpec{Name: "view_image", Kind: ports.KindRead, Description: viewDescription, Concurrent: true}
	return tools.Define(spec, viewArgs{}, func(_ context.Context, args viewArgs) (ports.Plan, error) {
		t, err := s.locate(args.Path)
		if err != nil {
			return ports.Plan{}, err
		}
		return s.plan("view", ports.EffectRead, t, func(ctx context.Context) (ports.Output, error) { return s.view(ctx, t) }), nil
	})
}

func (s *set) view(ctx context.Context, t target) (ports.Output, error) {
	data, err := s.load(ctx, t, picture.MaxFileBytes)
	if err != nil {
		return ports.Output{}, err
	}
	image, err := picture.Prepare(data)
	if err != nil {
		return ports.Output{}, err
	}
	return ports.Output{
		Text:   fmt.Sprintf("Image: %s (%s)", t.name, image.MediaType),
		Images: []ports.Image{image},
		View:   located(t, 0, image.MediaType),
	}, nil
}
