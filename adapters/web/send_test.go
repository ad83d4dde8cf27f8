package web_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"icode/adapters/web"
	"icode/ports"
	"icode/test/fakeweb"
)

const limit = 2 << 20

func get(ctx context.Context, site *fakeweb.Web, path string) (ports.WebResponse, error) {
	client := web.New()
	client.TLS = site.TLS()
	route := ports.WebRoute{Endpoints: []string{site.Site.Listener.Addr().String()}}
	return client.Send(ctx, route, ports.WebRequest{Method: "GET", URL: "https://site.test" + path})
}

func zipped(text string) string {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(writer, text)
	writer.Close()
	return packed.String()
}

func TestBodiesBecomeTextOrAnError(t *testing.T) {
	site, ascii, full := fakeweb.Start(t), strings.Repeat(" ", 2000), strings.Repeat("a", limit)
	late := "<script>" + strings.Repeat("var a;", 2000) + "</script>"
	for i, c := range []struct {
		contentType, encoding, body, want string
		code                              ports.WebCode
	}{
		{contentType: "TEXT/Plain; charset=ISO-8859-1", body: "caf\xe9", want: "café"},
		{contentType: "text/html", body: "<meta charset=shift_jis>\x93\xfa", want: "<meta charset=shift_jis>日"},
		{contentType: "text/html", body: late + "<meta charset=gbk>\xc4\xe3", want: late + "<meta charset=gbk>你"},
		{contentType: "text/html", body: late + "é你", want: late + "é你"},
		{contentType: "text/html", body: late + "caf\xe9 \x80 5", want: late + "café € 5"},
		{contentType: "text/html; charset=koi8-r", body: "<meta charset=gbk>\xf0", want: "<meta charset=gbk>П"},
		{contentType: "text/html", body: "\xff\xfeh\x00i\x00", want: "hi"},
		{contentType: "text/plain", body: "\xff\xfeh\x00i\x00", want: "hi"},
		{contentType: "application/ld+json", body: "\ufeff{}", want: "{}"},
		{contentType: "application/json", body: ascii + `"é"`, want: ascii + `"é"`},
		{contentType: "", body: "<html>hi", want: "<html>hi"},
		{contentType: "text/plain", body: ""},
		{contentType: "text/plain", body: full, want: full},
		{contentType: "text/plain", encoding: "GZIP", body: zipped(full), want: full},
		{contentType: "text/plain", body: full + "a", code: ports.WebTooLarge},
		{contentType: "text/plain", encoding: "gzip", body: zipped(full + "a"), code: ports.WebTooLarge},
		{contentType: "text/plain", encoding: "gzip", body: strings.Repeat(zipped(full), 500), code: ports.WebTooLarge},
		{contentType: "text/plain", encoding: "gzip", body: "not packed at all", code: ports.WebUnreadable},
		{contentType: "text/plain", encoding: "br", body: "x", code: ports.WebEncoding},
		{contentType: "image/png", body: "x", code: ports.WebNotText},
		{contentType: "", body: "\x89PNG\r\n\x1a\n", code: ports.WebNotText},
		{contentType: "text/html", body: "%PDF-1.7", code: ports.WebNotText},
		{contentType: "text/plain", body: "PK\x03\x04\x00", code: ports.WebNotText},
	} {
		site.Page(fmt.Sprint("/", i), c.contentType, c.body, "Content-Encoding", c.encoding)
		response, err := get(t.Context(), site, fmt.Sprint("/", i))
		if failure, _ := errors.AsType[*ports.WebError](err); response.Text != c.want || (err != nil) != (c.code != "") || (err != nil && failure.Code != c.code) {
			t.Errorf("case %d: got %.40q, %v", i, response.Text, err)
		}
	}
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	site := fakeweb.Start(t)
	site.HandleFunc("/", func(out http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(out, strings.Repeat("on and ", 1000))
		}
	})
	if _, err := get(t.Context(), site, "/"); err == nil || !strings.HasPrefix(err.Error(), string(ports.WebTooLarge)) {
		t.Errorf("got %v", err)
	}
}

func TestAStalledReplyEndsWithItsContext(t *testing.T) {
	site := fakeweb.Start(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	site.HandleFunc("/", func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(out, "The start")
		_ = http.NewResponseController(out).Flush()
		cancel()
		<-r.Context().Done()
	})
	if _, err := get(ctx, site, "/"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestARefusalIsNeverAnEmptyResult(t *testing.T) {
	for _, c := range []struct {
		service ports.SearchType
		reply   string
		want    ports.WebCode
	}{
		{ports.SearchBing, `<ol id="b_results"></ol><div id="b_captcha">`, ports.WebChallenge},
		{ports.SearchBing, `<div id="bnp_container">Accept cookies`, ports.WebChallenge},
		{ports.SearchBing, `<ol id="b_results"><li class="b_algo"><h3>Redesigned</h3></ol>`, ports.WebUnreadable},
		{ports.SearchDuckDuckGo, `<form id="challenge-form">`, ports.WebChallenge},
		{ports.SearchDuckDuckGo, ``, ports.WebUnreadable},
		{ports.SearchExaMCP, `{"result": {"isError": true, "content": [{"text": "Rate limit"}]}}`, ports.WebSearchFailed},
		{ports.SearchExaMCP, `{"error": {"code": -32000}}`, ports.WebSearchFailed},
		{ports.SearchExaMCP, `{"result": {"content": [{"text": "Sign up to go on"}]}}`, ports.WebUnreadable},
		{ports.SearchExaMCP, `<html>`, ports.WebUnreadable},
	} {
		if _, err := web.New().Results(c.service, ports.WebResponse{Text: c.reply}); err == nil || !strings.HasPrefix(err.Error(), string(c.want)) {
			t.Errorf("%s: got %v", c.reply, err)
		}
	}
}
