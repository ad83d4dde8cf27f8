package main

import (
	"context"
	"io"
	"path/filepath"

	"icode/adapters/osfs"
	"icode/app/answer"
	"icode/app/picture"
	"icode/app/textfile"
	"icode/ports"
)

const maxSchemaBytes = 256 << 10

// prompt gathers the task and the files that go with it. Dir is "" for that of a stored session.
func (c *runCmd) prompt(ctx context.Context, w *wiring, dir string) (prompt ports.Prompt, err error) {
	prompt = ports.Prompt{Text: deref(c.Prompt), MaxSteps: deref(c.MaxSteps), MaxCost: deref(c.MaxCost)}
	prompt.Check, prompt.MaxRounds = ports.Check{Command: deref(c.Check), FromUser: c.Check != nil}, c.MaxRounds
	if c.Task != nil {
		if prompt.Text, err = readTask(ctx, *c.Task, c.Workdir); err != nil {
			return prompt, err
		}
	}
	if c.takesPiped(w.slash(), prompt.Text) {
		if prompt.Text, err = c.withPiped(ctx, w, prompt.Text, dir); err != nil {
			return prompt, err
		}
	}
	for _, name := range c.Image {
		image, err := readFlagFile(ctx, name, c.Workdir, picture.Read)
		if err != nil {
			return prompt, ports.Errorf(ports.CodeInvalidInput, "The image %s cannot be used: %w", name, err)
		}
		prompt.Images = append(prompt.Images, image)
	}
	if c.OutputSchema != nil {
		if prompt.OutputSchema, err = readFlagFile(ctx, *c.OutputSchema, c.Workdir, decodeSchema); err != nil {
			return prompt, ports.Errorf(ports.CodeInvalidInput,
				"The output schema %s cannot be used: %w", *c.OutputSchema, err)
		}
	}
	return prompt, nil
}

// takesPiped is false where standard input is the task itself, and for a built-in command that has no use for it.
func (c *runCmd) takesPiped(slash ports.Slash, task string) bool {
	call, isCommand := slash.Find(task)
	return deref(c.Task) != "-" && (c.Stdin || !isCommand || call.Prompts)
}

// readFlagFile decodes a file that a flag names, relative to dir.
func readFlagFile[T any](
	ctx context.Context, name, dir string, decode func(io.Reader) (T, error),
) (value T, err error) {
	if !filepath.IsAbs(name) {
		if name, err = filepath.Abs(filepath.Join(dir, name)); err != nil {
			return value, err
		}
	}
	file, err := osfs.Files{}.Open(ctx, name)
	if err != nil {
		return value, err
	}
	defer file.Close()
	return decode(file)
}

func decodeSchema(file io.Reader) ([]byte, error) {
	text, err := textfile.Decode(file, maxSchemaBytes)
	if err == nil {
		_, err = answer.Compile([]byte(text))
	}
	return []byte(text), err
}
