package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

const head = `# Written by "just catalog"; do not edit. The facts are from the model data of
# @earendil-works/pi-ai %s (MIT licence), which draws on models.dev.
# Columns: provider, id, window, output cap, input, efforts, and dollars per million tokens of input,
# output, cache reads and cache writes. Any more are a price step in tokens and the four prices above it.
`

// source is a file of pi's, and the provider whose models it lists.
type source struct {
	file     string
	provider ports.Provider
}

func sources() []source {
	return []source{
		{"anthropic", ports.ProviderAnthropic},
		{"openai", ports.ProviderOpenAI},
		{"google", ports.ProviderGemini},
		{"deepseek", ports.ProviderDeepSeek},
		{"zai", ports.ProviderZAI},
		{"xai", ports.ProviderXAI},
		{"groq", ports.ProviderGroq},
		{"mistral", ports.ProviderMistral},
		{"moonshotai", ports.ProviderMoonshot},
		{"amazon-bedrock", ports.ProviderBedrock},
		{"openrouter", ports.ProviderOpenRouter},
	}
}

type rates struct {
	InputTokensAbove                     int
	Input, Output, CacheRead, CacheWrite float64
	Tiers                                []rates
}

type model struct {
	ID, Type                 string
	ContextWindow, MaxTokens int
	Input                    []string
	Cost                     rates
	Reasoning                bool
	// ThinkingLevelMap has null for a level that the model lacks.
	ThinkingLevelMap map[string]*string
}

func render(files map[string][]byte) ([]byte, error) {
	var release struct{ Version string }
	if err := json.Unmarshal(files["package/package.json"], &release); err != nil {
		return nil, fmt.Errorf("package.json: %w", err)
	}
	table := bytes.NewBufferString(fmt.Sprintf(head, release.Version))
	for _, s := range sources() {
		name := "package/dist/providers/data/" + s.file + ".json"
		rows, err := s.rows(files[name])
		if len(rows) == 0 || err != nil {
			err = cmp.Or(err, errors.New("none is for chat"))
			return nil, fmt.Errorf("%s lists no models (%w); see whether pi has changed its layout", name, err)
		}
		table.WriteString(strings.Join(rows, "\n") + "\n")
	}
	return table.Bytes(), nil
}

func (s source) rows(data []byte) (rows []string, err error) {
	var byAPI map[string]map[string]model
	err = json.Unmarshal(data, &byAPI)
	for _, models := range byAPI {
		for _, m := range models {
			if m.Type == "chat" && m.ContextWindow > 0 && !strings.HasSuffix(m.ID, ":batch") {
				rows = append(rows, strings.Join(append([]string{string(s.provider)}, m.columns()...), "\t"))
			}
		}
	}
	slices.Sort(rows)
	return rows, err
}

func (m model) columns() []string {
	input := "text"
	if slices.Contains(m.Input, "image") {
		input = "image"
	}
	columns := []string{m.ID, strconv.Itoa(m.ContextWindow), strconv.Itoa(m.MaxTokens), input, m.efforts()}
	columns = append(columns, m.Cost.columns()...)
	for _, tier := range m.Cost.Tiers {
		columns = append(append(columns, strconv.Itoa(tier.InputTokensAbove)), tier.columns()...)
	}
	return columns
}

// efforts follows pi's rule: a level up to high holds unless it is null, and a higher one only if it is named.
func (m model) efforts() string {
	var efforts []string
	// pi offers minimal for Claude's adaptive thinking, which lacks it, and sends low.
	adaptive := strings.Contains(m.ID, "claude") && m.ThinkingLevelMap["max"] != nil
	for _, level := range []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"} {
		sent, named := m.ThinkingLevelMap[level]
		byDefault := level != "xhigh" && level != "max" && (level != "minimal" || !adaptive)
		if sent != nil || !named && byDefault {
			efforts = append(efforts, strings.Replace(level, "off", "none", 1))
		}
	}
	if !m.Reasoning || len(efforts) == 0 {
		return "-"
	}
	return strings.Join(efforts, ",")
}

// columns writes 0 for a negative price, with which routers mark one that varies.
func (r rates) columns() (columns []string) {
	for _, dollars := range []float64{r.Input, r.Output, r.CacheRead, r.CacheWrite} {
		columns = append(columns, strconv.FormatFloat(max(dollars, 0), 'g', 6, 64))
	}
	return columns
}
