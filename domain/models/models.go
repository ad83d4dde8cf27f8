// Package models knows the hosted models: their windows, output caps, prices,
// efforts and quirks. catalog.tsv is generated; the rows of families.go and
// services.go are written by hand, and say what an id that it lacks inherits.
package models

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"icode/ports"
)

// Catalog implements ports.ModelCatalog.
type Catalog struct{}

// Suggest implements ports.ModelCatalog.
func (Catalog) Suggest(provider ports.Provider) string {
	s, _ := serviceAt(provider, "")
	return s.usual
}

// IDs implements ports.ModelCatalog.
func (Catalog) IDs(provider ports.Provider) (ids []string) {
	s, _ := serviceAt(provider, "")
	for r := range rowsWith("") {
		if r.list == s.rows() {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// Describe implements ports.ModelCatalog. A price is never a relative's, and a
// server on this machine has none.
func (Catalog) Describe(provider ports.Provider, host, modelID string) ports.ModelFacts {
	s, ownHost := serviceAt(provider, host)
	f, n := familyOf(modelID)
	local := onThisMachine(host)

	var facts ports.ModelFacts
	selfHosted := provider.IsLocal() || local && f.open && s.rows() != f.maker
	if !selfHosted {
		facts = find(s, f, n, modelID)
	}
	if local {
		facts.Price = ports.Price{}
	}
	facts.ModelID = modelID
	if slices.Contains(facts.Efforts, f.effort) {
		facts.DefaultEffort = f.effort
	}
	facts.Quirks = s.quirks.With(f.quirks).With(f.on[s.provider])
	if ownHost {
		facts.Quirks = facts.Quirks.With(s.ownQuirks)
	}
	return facts
}

// find takes the service's own row, or the same model's under another spelling, or a relative's.
func find(s service, f family, n name, modelID string) ports.ModelFacts {
	if r, ok := listed(s.rows(), modelID); ok {
		return r.facts()
	}
	if f.name == "" {
		return ports.ModelFacts{}
	}
	r, same := nearest(s, f, n)
	if r.id == "" {
		return ports.ModelFacts{}
	}
	facts := r.facts()
	if same && (!f.open || r.list == s.rows()) {
		return facts
	}
	facts.Price, facts.Listed = ports.Price{}, false
	if len(facts.Efforts) == 0 {
		facts.Efforts = nil
	}
	if f.open && r.list != s.rows() {
		// Other hosts allow far shorter replies than the maker, and name efforts in their own way.
		facts.MaxOutputTokens, facts.Efforts = 0, nil
	}
	return facts
}

// nearest finds the same model, in the service's list or else the maker's or any. Failing
// that, it finds the maker's model of the most similar name that is not newer.
func nearest(s service, f family, n name) (best row, same bool) {
	var bestRank []int
	for r := range rowsWith(strings.Fields(f.name)[0]) {
		kin, other := familyOf(r.id)
		var rank []int
		switch {
		case kin.name != f.name || strings.Contains(r.id, ":free"):
			continue
		case n.same(other):
			// Among resellers, the one that adds neither a beta's window nor a region's surcharge.
			facts, list := r.facts(), slices.Index([]ports.Provider{s.rows(), f.maker, r.list}, r.list)
			rank = []int{1, -list, -facts.MaxContextTokens, -int(facts.Price.Input * 1000)}
		case r.list == f.maker && other.version.compare(n.version) <= 0:
			rank = []int{0, n.likeness(other), other.version[0], other.version[1]}
		default:
			continue
		}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank, same = r, rank, rank[0] == 1
		}
	}
	return best, same
}

// familyOf returns zero values for an id of no known family.
func familyOf(modelID string) (family, name) {
	parsed := parseName(modelID)
	for _, f := range families() {
		if n, ok := parsed.in(f); ok && n.version.compare(f.since) >= 0 {
			return f, n
		}
	}
	return family{}, name{}
}

// serviceAt goes by the host if it is a service's own, and else by the provider that was named.
func serviceAt(provider ports.Provider, host string) (found service, ownHost bool) {
	for _, s := range services() {
		if slices.ContainsFunc(s.domains, func(domain string) bool { return inDomain(host, domain) }) {
			return s, true
		}
		if s.provider == provider {
			found = s
		}
	}
	return found, false
}

func (s service) rows() ports.Provider { return cmp.Or(s.list, s.provider) }

func inDomain(host, pattern string) bool {
	matches, _ := path.Match("*."+pattern, "."+host) // the patterns are ours
	return matches
}

func onThisMachine(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return inDomain(host, "localhost")
}
