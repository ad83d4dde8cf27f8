package agent

import (
	"context"
	"encoding/json"

	"icode/app/answer"
	"icode/domain/clip"
	"icode/ports"
)

// maxCorrections is how often a model may try again to give an answer that matches.
const maxCorrections = 2

// structured holds a turn's answer to a schema.
type structured struct {
	run         *run
	schema      *answer.Schema
	corrections int
	output      json.RawMessage
}

// review sends the model back while its answer does not match, once nothing else keeps the turn going.
func (s *structured) review(ctx context.Context, text string) (again bool, err error) {
	again, err = s.run.review(ctx, text)
	if again || err != nil {
		return again, err
	}
	if s.output, err = s.schema.Check(text); err == nil {
		return false, nil
	}
	problem := clip.Head(err.Error(), 1000)
	s.corrections++
	if s.corrections > maxCorrections {
		return false, ports.Errorf(ports.CodeInvalidOutput,
			"The answer did not match the output schema in %d tries: %s. Simplify the schema, or try another model.",
			s.corrections, problem)
	}
	return true, s.run.notify(ports.Notice{
		Text: "Your answer does not match the schema: " + problem + "\n" + s.schema.Instruction(),
	})
}
