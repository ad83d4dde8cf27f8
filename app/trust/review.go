package trust

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"icode/app/textfile"
	"icode/app/userfile"
	"icode/domain/project"
	"icode/ports"
)

// Review shows what Grant would trust, and changes nothing.
func (s Store) Review(p project.Project) (ports.TrustReview, error) {
	all, err := s.read()
	if err != nil {
		return ports.TrustReview{}, err
	}
	review := ports.TrustReview{Dir: p.ID, Granted: s.standing(p, content{folder: p.Folders[0]}, all) == trusted}
	sum := sha256.New()
	for _, found := range s.contents(p) {
		item := ports.TrustItem{
			Name:           s.nameBelow(p.Folders[0], found),
			Trusted:        s.standing(p, found, all) == trusted,
			StartsPrograms: found.part.Pinned,
		}
		pinned := ""
		if found.part.Pinned {
			pinned, err = digest(s.Files.Files, found.path())
		}
		if err == nil {
			item.Entries, item.Text, err = s.preview(found)
		}
		if err != nil {
			return ports.TrustReview{}, err
		}
		fmt.Fprintf(sum, "%q %q %q %q\n", item.Name, item.Entries, item.Text, pinned)
		review.Items = append(review.Items, item)
	}
	review.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	return review, nil
}

// preview gives the names in a folder, and the text of what configures: settings, hooks and servers.
func (s Store) preview(c content) (names []string, text string, err error) {
	var paths []string
	entries, err := s.Files.Files.ReadDir(c.path())
	if err != nil { // it is a file
		paths = []string{c.path()}
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
		if !entry.IsDir() && (userfile.IsYAML(entry.Name()) || filepath.Ext(entry.Name()) == ".json") {
			paths = append(paths, filepath.Join(c.path(), entry.Name()))
		}
	}
	if !c.part.Pinned && c.part.Name != ports.PartSettings {
		return names, "", nil
	}
	for _, path := range paths {
		content, err := s.Files.Read(path)
		if err != nil {
			return nil, "", err
		}
		decoded, _ := textfile.Text(content) // what is garbled shows as such
		text += strings.TrimSpace(decoded) + "\n"
	}
	return names, strings.TrimSpace(text), nil
}
