package settings

import (
	"encoding/json"
	"slices"
	"strings"

	"icode/ports"
)

// webFields have no variable and no project may set them, so only the user's file widens the network.
func webFields() []Field {
	list := func(key ports.TextKey, label, help string) Field {
		return Field{Key: string(key), Type: List, Verbatim: true, Applies: OnClose, Label: label,
			FileOnly: label == "", Help: help}
	}
	number := func(key ports.IntKey, byDefault string, limit int, label, help string) Field {
		return Field{Key: string(key), Type: Int, Default: byDefault, Min: 1, Max: limit, Applies: OnClose,
			Label: label, FileOnly: label == "", Help: help}
	}
	guard := func(field Field, words string) Field {
		field.GuardWords = words
		return field
	}
	return []Field{
		{
			Key: string(ports.WebSearchMode), Type: Text, Default: "auto", Choices: []string{"auto", "off"},
			OnOff: true, Applies: OnClose,
			Label: "Web search mode", GuardWords: "web_search mode",
			Help: "Whether agents that include web search get it. " +
				"With no provider configured, queries go to Exa, a third party.",
		},
		number(ports.WebSearchResults, "8", ports.MaxWebResults, "Results per web search",
			"How many results a web search returns, unless the agent asks for a number."),
		number(ports.WebSearchTimeout, "30", ports.MaxWebSeconds, "", "How many seconds a web search may take."),
		list(ports.WebSearchEndpoints, "Custom search endpoints",
			"The custom search endpoints that agents may use: each a url, then its credential_env_names."),
		list(ports.WebSearchPrivate, "Web search private-network origins",
			"Origins that web search may reach at private addresses."),
		list(ports.WebSearchPlain, "Web search plain-HTTP origins",
			"Origins that web search may reach over plain HTTP."),
		{
			Key: string(ports.WebFetchMode), Type: Text, Default: "on", Choices: []string{"on", "off"}, OnOff: true,
			Applies: OnClose,
			Label:   "Web fetch mode", GuardWords: "web_fetch mode",
			Help: "Whether agents that include web fetch get it.",
		},
		number(ports.WebFetchTokens, "16000", ports.MaxWebTokens, "",
			"The most tokens of a page that one fetch returns."),
		number(ports.WebFetchTimeout, "60", ports.MaxWebSeconds, "", "How many seconds a fetch may take."),
		guard(list(ports.WebFetchDenied, "", "Origins that are never fetched."), "denied"),
		guard(list(ports.WebFetchAllowed, "", "The only origins that are fetched, if any are listed."),
			"allowed_origins"),
		list(ports.WebFetchPrivate, "", "Origins that may be fetched at private addresses."),
		list(ports.WebFetchPlain, "", "Origins that may be fetched over plain HTTP."),
		{
			Key: string(ports.WebProxyURL), Type: Text, Applies: OnClose,
			Label: "Web proxy URL", GuardWords: "proxy_url",
			Help: "An http or https proxy for the web tools alone, without credentials or a path.",
		},
		{
			Key: string(ports.WebProxyDNS), Type: Text, Default: "local", Choices: []string{"local", "remote"},
			Applies: OnClose,
			Label:   "Web proxy DNS",
			Help: "Who resolves names when there is a web proxy. " +
				"With remote, blocking private addresses is the proxy's job.",
		},
	}
}

// verbatimList spells a list as JSON, and any other value as what it is.
func verbatimList(value ports.Node) ports.Node {
	if checked, ok := checkList(value); ok {
		return checked
	}
	text := strings.TrimSpace(value.Text)
	if spelled, err := json.Marshal(value.JSONValue()); !value.IsScalar() {
		if text = string(spelled); err != nil {
			text = value.Describe()
		}
	}
	return ports.Node{Kind: ports.NodeText, Text: text, File: value.File, Line: value.Line, Key: value.Key}
}

// onOffChoice reads a switch as a choice between the first word and the last.
func (f Field) onOffChoice(value ports.Node) string {
	switch on, isSwitch := value.Bool(); {
	case !f.OnOff || !isSwitch:
		matches := func(choice string) bool { return strings.EqualFold(choice, value.Text) }
		if at := slices.IndexFunc(f.Choices, matches); at >= 0 {
			return f.Choices[at]
		}
		return value.Text
	case on:
		return f.Choices[0]
	}
	return f.Choices[len(f.Choices)-1]
}
