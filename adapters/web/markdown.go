package web

import (
	"bytes"
	"context"
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"

	"icode/ports"
)

// Markdown converts a page. The libraries cannot be interrupted, so what they are
// given is first cut down to what they handle in linear time.
func (Client) Markdown(ctx context.Context, page, pageURL string) (string, error) {
	document, ok := parse(page)
	if !ok {
		return "", ports.WebErrorf(ports.WebUnreadable, "the page's tags are too many or nested too deeply to be read")
	}
	head := document.Children().ChildrenFiltered("head")
	title := strings.Join(strings.Fields(head.ChildrenFiltered("title").First().Text()), " ")
	location, err := url.Parse(pageURL)
	if err != nil {
		return "", err
	}
	if declared, err := location.Parse(head.ChildrenFiltered("base[href]").AttrOr("href", "")); err == nil {
		location = declared
	}
	head.Remove()
	clean(document, location)
	articleFirst(document.Get(0))
	if err := ctx.Err(); err != nil {
		return "", err
	}
	markdown, err := newConverter().ConvertNode(document.Get(0))
	if err != nil {
		return "", ports.WebErrorf(ports.WebUnreadable, "the page cannot be converted: %v", err)
	}
	if len(bytes.TrimSpace(markdown)) == 0 { // a title alone is a page that scripts would fill
		return "", nil
	}
	if title != "" {
		title = "Title: " + title + "\n\n"
	}
	return strings.TrimSpace(title + string(markdown)), nil
}

func newConverter() *converter.Converter {
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---"),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip), commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true), table.WithSkipEmptyRows(true),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	))
	// The reader is a model, to which "a &lt; b" is only a worse "a < b".
	// Ampersands are escaped first, so that a page about "&lt;" keeps it.
	c.Register.TextTransformer(replacing("&", "&amp;"), converter.PriorityEarly)
	c.Register.TextTransformer(replacing("&lt;", "<", "&gt;", ">", "&amp;", "&"), converter.PriorityLate)
	return c
}

func replacing(pairs ...string) converter.HandleTextTransformFunc {
	replacer := strings.NewReplacer(pairs...)
	return func(_ converter.Context, text string) string {
		if !strings.Contains(text, "&") {
			return text
		}
		return replacer.Replace(text)
	}
}
