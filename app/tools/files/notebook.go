package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"icode/app/notebook"
	"icode/domain/edit"
	"icode/ports"
)

// maxNotebookBytes is the size of the largest notebook that is read as cells.
const maxNotebookBytes = 64 << 20

const (
	cellsGuide = "edit_file changes the cells' text, not their outputs. " +
		"A line <cell code> or <cell markdown> starts a new cell; to delete one, remove its header and text."
	outputsNote = "No cell was run, so the outputs are from before this change."
)

func (t target) isNotebook() bool { return strings.EqualFold(filepath.Ext(t.path), ".ipynb") }

// showNotebook returns a notebook's cells, or else its text, and a note on which it is.
func showNotebook(text string) (shown, note string) {
	book, err := notebook.Parse(text)
	if err != nil {
		return text, fmt.Sprintf("This notebook is shown as it is stored, since %v.", err)
	}
	return book.Text(), "A notebook, shown as its " + ports.Counted(book.Len(), "cell") + ". " + cellsGuide
}

// edited is a change of a file's text.
type edited struct {
	edit.Result
	// cells is the change as the model reads it, if it was made in a notebook's cells.
	cells *ports.FileChange
}

// apply makes a change in the text that the model reads. For a notebook that is
// its cells; a change that does not fit them may fit the JSON, which grep shows.
func (file current) apply(change func(text string) (edit.Result, error)) (edited, error) {
	var book *notebook.Notebook
	if file.notebook {
		book, _ = notebook.Parse(file.text) // a faulty one is read, and so changed, as it is stored
	}
	if book == nil {
		result, err := change(file.text)
		return edited{Result: result}, err
	}
	before := book.Sources()
	result, err := change(before)
	if err != nil {
		if stored, failure := change(file.text); failure == nil {
			return edited{Result: stored}, nil
		}
		return edited{}, fmt.Errorf("%w\nThese lines count the cells without their outputs. %s", err, cellsGuide)
	}
	cells := &ports.FileChange{Before: before, After: result.Text}
	result.Text, err = book.Revise(result.Text)
	return edited{result, cells}, err
}

// admits refuses a new text that would damage the file.
func (file current) admits(text string) error {
	if file.notebook && !json.Valid([]byte(text)) && (!file.exists || json.Valid([]byte(file.text))) {
		return errors.New("is a notebook, which is stored as JSON, and this would not be valid JSON. " +
			"Write a whole notebook as JSON, or change its cells with edit_file")
	}
	return edit.CheckEncoding(file.text, text)
}
