package gemini_test

import (
	"strings"
	"testing"

	"icode/adapters/provider/gemini"
)

func TestTheListHasOnlyModelsThatConverse(t *testing.T) {
	models, err := gemini.DecodeList(strings.NewReader(`{"models":[
		{"name":"models/embedder","supportedGenerationMethods":["embedContent"]},
		{"name":"models/m","inputTokenLimit":1000,"outputTokenLimit":100,"supportedGenerationMethods":["generateContent"]}]}`))
	if err != nil || len(models) != 1 {
		t.Fatalf("got %+v, %v", models, err)
	}
	if m := models[0]; m.ModelID != "m" || m.MaxContextTokens != 1000 || m.MaxOutputTokens != 100 {
		t.Errorf("got %+v", m)
	}
	if _, err := gemini.DecodeList(strings.NewReader(`{"data":[]}`)); err == nil {
		t.Error("another service's list was taken")
	}
}
