// Go takes a junction for a link only with this setting. Without it, a junction
// in a project would lead to a denied folder under a name that no rule knows.
//go:debug winsymlink=0

package main
