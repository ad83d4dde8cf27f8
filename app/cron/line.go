package cron

import (
	"fmt"
	"hash/fnv"
	"strings"
	"time"

	gocron "github.com/netresearch/go-cron"

	"icode/ports"
)

const (
	maxLineBytes = 200
	minInterval  = time.Minute
	// searchYears reaches the next 29 February from any day.
	searchYears = 8

	maxJitter   = 15 * time.Minute
	earlyJitter = 90 * time.Second
)

// line is a parsed cron line.
type line struct {
	schedule gocron.Schedule
	// interval is set for "@every", which has no time of day.
	interval bool
	// hourly is set if it names no hour of its own, and so also runs in an hour that the clocks repeat.
	hourly bool
}

func parse(text string) (line, error) {
	fields := strings.Fields(text)
	if len(text) > maxLineBytes || len(fields) == 0 || strings.Contains(text, "=") {
		return line{}, badLine(text, "it needs five fields, in at most 200 bytes and with no time zone")
	}
	const options = gocron.Minute | gocron.Hour | gocron.Dom | gocron.Month | gocron.Dow |
		gocron.Descriptor | gocron.DowOrDom
	parser := gocron.MustNewParser(options).WithMinEveryInterval(minInterval).WithMaxSearchYears(searchYears)
	schedule, err := parser.Parse(strings.Join(fields, " "))
	if err != nil {
		return line{}, badLine(text, err.Error())
	}
	return line{
		schedule: schedule,
		interval: fields[0] == "@every",
		hourly:   fields[0] == "@every" || fields[0] == "@hourly" || len(fields) > 1 && fields[1][0] == '*',
	}, nil
}

func badLine(text, cause string) error {
	return ports.Errorf(ports.CodeInvalidInput,
		"%.60q is no cron line: %.120s. Write minute, hour, day, month and weekday, as in \"0 9 * * 1-5\".", text, cause)
}

// after is the first time past t, in t's zone, or zero if there is none.
func (l line) after(t time.Time) time.Time {
	next := l.schedule.Next(t)
	for !l.hourly && !next.IsZero() && !onTheWall(next).After(onTheWall(t)) {
		next = l.schedule.Next(next)
	}
	return next
}

// onTheWall is what a clock shows, without its zone.
func onTheWall(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// jitter keeps everyone's jobs from reaching a provider on the stroke of the hour. It is fixed for a job.
func (l line) jitter(job ports.CronJob) time.Duration {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(job.ID)) // a hash takes all
	share := func(most time.Duration) time.Duration {
		return (most / 1000 * time.Duration(hash.Sum32()%1000)).Truncate(time.Second)
	}
	switch {
	case l.interval:
		return 0
	case !job.Once:
		return share(min(max(l.after(job.Due).Sub(job.Due)/10, 0), maxJitter))
	case job.Due.Minute()%30 == 0:
		return -share(earlyJitter)
	}
	return 0
}

// InWords says when a job runs. A line with no short form stays as it is.
func InWords(schedule ports.Schedule) string {
	text := strings.Join(strings.Fields(schedule.Cron), " ")
	var minute, hour int
	scans := func(format string, into ...any) bool {
		_, err := fmt.Sscanf(text+"\n", format+"\n", into...)
		return err == nil
	}
	switch {
	case schedule.Once:
		return "once"
	case text == "* * * * *":
		return "every minute"
	case scans("*/%d * * * *", &minute) && minute > 0 && 60%minute == 0:
		return fmt.Sprintf("every %d minutes", minute)
	case scans("%d * * * *", &minute):
		return fmt.Sprintf("every hour at :%02d", minute)
	case scans("%d %d * * *", &minute, &hour):
		return fmt.Sprintf("every day at %02d:%02d", hour, minute)
	case scans("%d %d * * 1-5", &minute, &hour):
		return fmt.Sprintf("weekdays at %02d:%02d", hour, minute)
	}
	return strings.TrimPrefix(text, "@")
}

// IsLine reports whether a text can be read as a cron line.
func IsLine(text string) bool {
	_, err := parse(text)
	return err == nil
}
