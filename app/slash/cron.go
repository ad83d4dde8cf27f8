package slash

import (
	"context"
	"fmt"
	"strings"

	"icode/app/cron"
	"icode/domain/clip"
	"icode/ports"
)

const listedPromptChars = 60

func cronCommands() []command {
	return []command{
		{
			run: schedule,
			SlashCommand: ports.SlashCommand{
				Name:  "cron",
				Usage: "[line prompt]",
				Hint:  "a cron line and a prompt, or delete ID",
				Help:  "List the scheduled prompts, add one or delete one",
				More: "/cron 0 9 * * 1-5 Check the build runs on weekdays at nine, while the session is open. " +
					"Begin with once for a single run.",
			},
		},
		{
			run: loop,
			SlashCommand: ports.SlashCommand{
				Name:  "loop",
				Usage: "interval prompt",
				Hint:  "an interval such as 10m, and a prompt",
				Help:  "Send a prompt at an interval",
				More:  "/loop 10m Check the deploy runs until /cron delete ends it, for 7 days at most.",
			},
		},
	}
}

func schedule(ctx context.Context, c call) (ports.SlashResult, error) {
	word, rest := cutWords(c.Argument, 1)
	switch word {
	case "", "list":
		return ports.SlashResult{Text: listSchedule(c.before.Scheduled)}, nil
	case "delete":
		_, err := c.session.Do(ctx, ports.Unschedule{ID: rest})
		return ports.SlashResult{Text: "Deleted " + rest + "."}, err
	case "once":
		line, text := cutLine(rest)
		return add(ctx, c, ports.Schedule{Cron: line, Prompt: text, Once: true})
	}
	line, text := cutLine(c.Argument)
	return add(ctx, c, ports.Schedule{Cron: line, Prompt: text})
}

func loop(ctx context.Context, c call) (ports.SlashResult, error) {
	interval, text := cutWords(c.Argument, 1)
	every := ports.Schedule{Cron: "@every " + interval, Prompt: text}
	if !cron.IsLine(every.Cron) {
		return fail(ports.CodeInvalidInput,
			"Write an interval of a minute or more, and a prompt, as in /loop 10m Check the deploy, or /loop 1h30m.")
	}
	return add(ctx, c, every)
}

func add(ctx context.Context, c call, schedule ports.Schedule) (ports.SlashResult, error) {
	if c.OneShot && !c.before.Info.Resumed {
		return fail(ports.CodeInvalidInput, "A prompt is scheduled only while its session is open. "+
			"Use the chat, or have the system's own timer start icode run.")
	}
	if own, found := c.Find(schedule.Prompt); found {
		return fail(ports.CodeInvalidInput,
			"/%s is icode's own command, and cannot be scheduled. Say what to do in words.", own.Name)
	}
	receipt, err := c.session.Do(ctx, schedule)
	if err != nil {
		return ports.SlashResult{}, err
	}
	job := *receipt.Scheduled
	return ports.SlashResult{
		Text: listSchedule([]ports.CronJob{job}) + "It runs while this session is open. `/cron delete " + job.ID + "` ends it.",
	}, nil
}

// cutLine parts a cron line, which may be quoted, from the prompt after it.
func cutLine(text string) (line, rest string) {
	switch {
	case strings.HasPrefix(text, `"`), strings.HasPrefix(text, "'"):
		line, rest, _ = strings.Cut(text[1:], text[:1])
		return line, strings.TrimSpace(rest)
	case strings.HasPrefix(text, "@every"):
		return cutWords(text, 2)
	case strings.HasPrefix(text, "@"):
		return cutWords(text, 1)
	}
	return cutWords(text, 5)
}

// cutWords parts the first words from the rest, which keeps its own spacing.
func cutWords(text string, count int) (words, rest string) {
	var taken []string
	rest = strings.TrimSpace(text)
	for word := range strings.FieldsSeq(text) {
		if len(taken) == count {
			break
		}
		taken, rest = append(taken, word), strings.TrimSpace(rest[len(word):])
	}
	return strings.Join(taken, " "), rest
}

func listSchedule(jobs []ports.CronJob) string {
	if len(jobs) == 0 {
		return "This session has no scheduled prompts. Add one with `/loop 10m PROMPT` or `/cron 0 9 * * 1-5 PROMPT`."
	}
	var lines []string
	for _, job := range jobs {
		lines = append(lines,
			fmt.Sprintf("%s  %s, next %s", job.ID, cron.InWords(job.Schedule), job.Fires.Format("Mon 2 Jan 15:04")),
			"          "+clip.Line(job.Prompt, listedPromptChars))
	}
	return fenced("text", lines)
}
