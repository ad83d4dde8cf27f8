package modelprofile

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"icode/ports"
)

// gcloudToken prints an access token of the account that gcloud is signed in to.
const gcloudToken = "gcloud auth print-access-token"

// addressFrom is the address that the environment gives a service, and the
// variable that holds it. The clouds' own variables count too.
func (s service) addressFrom(getenv func(string) string) (address, variable string) {
	first := func(names ...string) (value, name string) {
		for _, name := range names {
			if value := strings.TrimSpace(getenv(name)); value != "" {
				return value, name
			}
		}
		return "", ""
	}
	if address, variable = first(s.urlVariable()); address != "" {
		return address, variable
	}
	switch s.provider {
	case ports.ProviderAzure:
		return first("AZURE_OPENAI_ENDPOINT")
	case ports.ProviderBedrock:
		if region, variable := first("AWS_REGION", "AWS_DEFAULT_REGION"); region != "" {
			return "https://bedrock-runtime." + url.PathEscape(region) + ".amazonaws.com", variable
		}
	case ports.ProviderVertex:
		location, _ := first("GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION")
		if project, variable := first("GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID"); project != "" {
			return vertexAddress(url.PathEscape(project), url.PathEscape(cmp.Or(location, "global"))), variable
		}
	default: // the others have one address
	}
	return "", ""
}

func vertexAddress(project, location string) string {
	host := location + "-aiplatform.googleapis.com"
	switch location {
	case "global":
		host = "aiplatform.googleapis.com"
	case "us", "eu":
		host = "aiplatform." + location + ".rep.googleapis.com"
	}
	return "https://" + host + "/v1/projects/" + project + "/locations/" + location
}

// routeOnCloud finds the path and the format in which a cloud serves the model.
func (e Entry) routeOnCloud(p *ports.ModelProfile) {
	address, err := url.Parse(p.BaseURL)
	if err != nil {
		return
	}
	isClaude := strings.Contains(p.ModelID, "claude")
	switch p.Provider {
	case ports.ProviderAzure:
		if address.Path == "" || address.Path == "/openai" {
			address.Path = "/openai/v1"
			p.BaseURL = address.String()
		}
	case ports.ProviderBedrock:
		path := "openai/v1"
		if isClaude {
			p.Format, p.Bearer, path = ports.FormatMessages, true, "anthropic"
		}
		if address.Path == "" {
			p.BaseURL = address.JoinPath(path).String()
		}
		isGPT := strings.Contains(p.ModelID, "openai.gpt-") && !strings.Contains(p.ModelID, "gpt-oss")
		if isGPT && e.leavesFormatOpen(p) {
			p.Format = ports.FormatResponses
		}
	case ports.ProviderGemini:
		if p.BaseURL == e.service.url && e.mayUseGeminiAPI() {
			p.Format = ports.FormatGemini
		} else if p.BaseURL == e.service.url && p.Format == ports.FormatChat {
			p.BaseURL += "/openai"
		}
	case ports.ProviderVertex:
		path := "endpoints/openapi"
		isGemini := strings.HasPrefix(strings.TrimPrefix(p.ModelID, "google/"), "gemini")
		if p.Format == ports.FormatGemini || isGemini && e.mayUseGeminiAPI() && !strings.HasSuffix(address.Path, path) {
			p.Format = ports.FormatGemini
			return
		}
		if isClaude {
			p.Format, p.Bearer, path = ports.FormatMessages, true, "publishers/anthropic"
		} else if !strings.Contains(p.ModelID, "/") {
			p.ModelID = "google/" + p.ModelID
		}
		if !strings.HasSuffix(address.Path, path) {
			p.BaseURL = address.JoinPath(path).String()
		}
	default: // the others have one address
	}
}

// leavesFormatOpen is false for a file that names its API, or has options or an
// address (one of Azure's deployments) that were written for Chat Completions.
func (e Entry) leavesFormatOpen(p *ports.ModelProfile) bool {
	path, _, _ := strings.Cut(p.BaseURL, "?")
	forChat := e.setsOption("frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "n", "prediction",
		"seed", "stop", "reasoning_effort", "response_format", "stream_options", "verbosity", "web_search_options",
		"max_completion_tokens")
	return p.Format == ports.FormatChat && e.source.Get("api_style").Text == "" && !forChat &&
		strings.HasSuffix(path, "/v1")
}

// setsOption reports whether the file adds any of some keys to requests.
func (e Entry) setsOption(keys ...string) bool {
	body, _ := e.options["extra_body"].(map[string]any)
	return slices.ContainsFunc(keys, func(key string) bool {
		_, inOptions := e.options[key]
		_, inBody := body[key]
		_, inParams := e.Profile.Tuning.Params[key]
		return inOptions || inBody || inParams
	})
}

// HasModelList reports whether a provider's server can be asked for its models with the key that runs them.
func HasModelList(provider ports.Provider) bool {
	return provider != ports.ProviderBedrock && provider != ports.ProviderVertex
}

// mayUseGeminiAPI is false for a file that names another API, or has options that may be meant for one.
func (e Entry) mayUseGeminiAPI() bool {
	return e.source.Get("api_style").Text == "" && len(e.options) == 0
}
