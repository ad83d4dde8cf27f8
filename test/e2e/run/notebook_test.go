package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnEditOfANotebookRollsBackToItsBytes(t *testing.T) {
	const notebook = `{"cells": [{"cell_type": "code", "execution_count": 3, "metadata": {}, "source": ["rate = 1"],` +
		"\r\n" + `"outputs": [{"output_type": "display_data", "data": {"image/png": "AAAA"}, "metadata": {}}]}],` +
		`"metadata": {}, "nbformat": 4, "nbformat_minor": 4}`
	w := harness.New(t)
	w.Write("n.ipynb", notebook)
	w.Model(fake.Chat, e2e.ReadFile("n.ipynb"), e2e.EditFile("n.ipynb", "rate = 1", "rate = 2"), fake.Say("Done."))

	id := w.Run(e2e.Task("Go", "--json")...).OK().Answer().SessionID
	harness.Contains(t, w.Read("n.ipynb"), "rate = 2")
	w.Run("sessions", "rollback", id, "1").OK()

	harness.Equal(t, "notebook", w.Read("n.ipynb"), notebook)
}
