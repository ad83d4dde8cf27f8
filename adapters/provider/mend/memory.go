package mend

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/natefinch/atomic"

	"icode/ports"
)

// lifetime ends what was learned, since servers and accounts change. Learning it again costs a request.
const lifetime = 7 * 24 * time.Hour

// Memory holds what refusals have shown of each model at each address. The zero value is ready for use.
type Memory struct {
	// Path is the file that passes it on to later runs, if there is one. It is only
	// a cache: one that cannot be read or written costs a refused request.
	Path string

	mu      sync.Mutex
	entries map[string]entry // nil until first used
}

type entry struct {
	Quirks ports.Quirks `json:"quirks"`
	Until  time.Time    `json:"until"`
}

// keyOf leaves out the password and the query of the address, which may be secret.
func keyOf(profile ports.ModelProfile) string {
	address, _ := url.Parse(profile.BaseURL) // connecting has checked it
	return fmt.Sprintf("%s %s%s %s", profile.Format, address.Host, address.Path, profile.ModelID)
}

func (m *Memory) recall(profile ports.ModelProfile) ports.Quirks {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.current(keyOf(profile)).Quirks
}

func (m *Memory) current(key string) entry {
	if m.entries == nil {
		m.entries = m.read()
	}
	if known := m.entries[key]; time.Now().Before(known.Until) {
		return known
	}
	return entry{Until: time.Now().Add(lifetime).Truncate(time.Second)}
}

func (m *Memory) add(profile ports.ModelProfile, learned ports.Quirks) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := keyOf(profile)
	known := m.current(key)
	known.Quirks = known.Quirks.With(learned)
	m.entries[key] = known
	if m.Path == "" {
		return
	}
	stored := m.read() // again, for what other processes have learned since
	stored[key] = known
	data, _ := json.MarshalIndent(stored, "", "  ") // plain values
	if os.MkdirAll(filepath.Dir(m.Path), 0o700) == nil {
		_ = atomic.WriteFile(m.Path, bytes.NewReader(data))
	}
}

func (m *Memory) read() map[string]entry {
	var stored map[string]entry
	data, err := os.ReadFile(m.Path)
	if err != nil || json.Unmarshal(data, &stored) != nil || stored == nil {
		return map[string]entry{}
	}
	maps.DeleteFunc(stored, func(_ string, e entry) bool { return time.Now().After(e.Until) })
	return stored
}
