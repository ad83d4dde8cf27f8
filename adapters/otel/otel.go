// Package otel records turns, model requests and tool calls as OpenTelemetry
// traces, logs and metrics, and sends them by OTLP or keeps them in files.
//
// It writes OTLP itself, over net/http. The SDK and gRPC would add megabytes and
// package initialisation to every start of icode, also with telemetry off.
package otel

import (
	"context"
	"errors"
	"sync"
	"time"

	"icode/ports"
)

const (
	warningCode = "telemetry"
	// lastFlush is the longest that the exit waits for a collector.
	lastFlush = time.Second
)

// Telemetry implements ports.Tracer. Work only ever adds to its queues.
type Telemetry struct {
	sensitive       bool
	textLimit       int
	sampledShare    float64
	resource, scope message
	streams         [3]*stream // by signal
	meter           meter
	warn            func(ports.Warning)
	warnOnce        sync.Once

	closing chan struct{}
	abandon context.CancelFunc
	senders sync.WaitGroup
}

// Start contacts nobody until there is something to send. A signal that is
// wrongly configured is dropped, with a warning.
func Start(o Options) *Telemetry {
	ctx, abandon := context.WithCancel(context.Background())
	o.Warn = withoutRepeats(o.Warn)
	t := &Telemetry{
		textLimit:    o.textLimit(),
		sampledShare: o.sampledShare(),
		sensitive:    o.Settings.Bool(ports.TelemetrySensitive),
		resource:     o.resource(),
		scope:        message{{1, "name", text("icode")}, {2, "version", text(o.Version)}},
		meter:        meter{started: time.Now(), series: map[string]*series{}},
		warn:         o.Warn,
		closing:      make(chan struct{}),
		abandon:      abandon,
	}
	local := true
	for i, s := range signals() {
		collector, err := o.collector(s)
		local = local && collector == nil && err == nil
		if !o.exports(s) {
			continue
		}
		if err != nil {
			t.complain("Telemetry is not sent: %v.", err)
		} else if collector != nil {
			t.streams[i] = &stream{signal: s, sink: collector}
		}
	}
	for i, s := range signals() {
		if local && i != metrics && o.exports(s) {
			t.streams[i] = &stream{signal: s, sink: file{s.name + ".jsonl", o.Folder}}
		}
		if t.streams[i] != nil {
			pause := o.pause(s)
			t.senders.Go(func() { t.keepSending(ctx, t.streams[i], pause) })
		}
	}
	return t
}

// withoutRepeats is for the variables that all three signals read.
func withoutRepeats(warn func(ports.Warning)) func(ports.Warning) {
	var given sync.Map
	return func(warning ports.Warning) {
		_, repeated := given.LoadOrStore(warning, true)
		if !repeated {
			warn(warning)
		}
	}
}

func (t *Telemetry) keepSending(ctx context.Context, s *stream, pause time.Duration) {
	ticker := time.NewTicker(pause)
	defer ticker.Stop()
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-t.closing:
			last = true
		}
		if s == t.streams[metrics] {
			for _, metric := range t.meter.collect() {
				s.add("", metric)
			}
		}
		err := s.flush(ctx, t.resource, t.scope)
		if err != nil && ctx.Err() != nil {
			err = errors.New("it did not answer in time")
		}
		if err != nil {
			t.complain("Telemetry could not be written to %s: %v. Mend that, or turn %s off.", s.sink, err, ports.TelemetryEnabled)
		}
	}
}

// complain warns once, however long the trouble lasts.
func (t *Telemetry) complain(format string, args ...any) {
	t.warnOnce.Do(func() { t.warn(ports.Warnf(warningCode, format, args...)) })
}

// Close sends what is waiting, and gives up on a collector that is slow to take it.
func (t *Telemetry) Close() error {
	close(t.closing)
	defer time.AfterFunc(lastFlush, t.abandon).Stop()
	t.senders.Wait()
	return nil
}
