package composer

import (
	"slices"
	"strings"
)

// withResources puts the resources that fit a query among the files: ahead
// of them if it spells the start of one, and else behind.
func (c *completer) withResources(files []choice, resources []Item, query string) []choice {
	var ahead, behind []choice
	ranked := rank(resources, query, func(item Item) []string { return []string{item.Name, item.Detail} })
	for _, resource := range ranked[:min(len(ranked), maxPaths)] {
		offer := choice{label: resource.Name, detail: resource.Detail, take: func(bool) {
			c.completePath(resource.Name, true)
		}}
		if query != "" && strings.HasPrefix(strings.ToLower(resource.Name), strings.ToLower(query)) {
			ahead = append(ahead, offer)
		} else {
			behind = append(behind, offer)
		}
	}
	return slices.Concat(ahead, files, behind)
}
