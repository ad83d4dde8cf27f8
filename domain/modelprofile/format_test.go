package modelprofile_test

import (
	"testing"

	"icode/domain/models"
	"icode/ports"
)

func TestResponsesIsTheDefaultOnOpenAIsAndAzuresHosts(t *testing.T) {
	for keys, want := range map[string]ports.WireFormat{
		"": ports.FormatResponses,
		"base_url: https://a.openai.azure.com/openai/v1":             ports.FormatResponses,
		"base_url: https://a.openai.azure.com/openai/deployments/d1": ports.FormatChat,
		"base_url: https://gateway.example/v1":                       ports.FormatChat,
		"api_style: chat_completions":                                ports.FormatChat,
		"chat_options: {seed: 1}":                                    ports.FormatChat,
	} {
		entry := decode(t, "m.yaml", "name: M\nmodel_id: gpt-5.6-sol\n"+keys)
		if got, err := entry.Resolve(env{"OPENAI_API_KEY": "k"}.get, models.Catalog{}); err != nil || got.Format != want {
			t.Errorf("%q: got %s, %v", keys, got.Format, err)
		}
	}
}
