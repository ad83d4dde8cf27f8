package main

import (
	"net/http"

	"icode/adapters/httplog"
	"icode/adapters/otel"
	"icode/ports"
)

// diagnostics is the way to models, and the tracer, as the user's settings have
// them observed. With those off, nothing is in between and the tracer is nil.
func (w *wiring) diagnostics() (ports.Connector, ports.Tracer) {
	settings := w.userConfig().Settings()
	warn := func(warning ports.Warning) { w.warn(warning) }
	var record func(http.RoundTripper) http.RoundTripper
	if settings.Bool(ports.RawHTTPCapture) {
		log := httplog.New(w.store().Folder, warn)
		w.onClose(log.Close)
		record = log.Wrap
	}
	connector := w.modelServers(record)
	if !settings.Bool(ports.TelemetryEnabled) || otel.Disabled(w.getenv) {
		return connector, nil
	}
	telemetry := otel.Start(otel.Options{
		Settings: settings, Getenv: w.getenv, Version: w.version, Folder: w.store().Folder, Warn: warn,
		Network: w.network.Apply,
	})
	w.onClose(telemetry.Close)
	return telemetry.Observe(connector), telemetry
}
