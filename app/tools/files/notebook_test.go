package files_test

import (
	"strings"
	"testing"
)

const sampleNotebook = `{
 "cells": [
  {
   "cell_type": "markdown",
   "metadata": {},
   "source": "# Sales"
  },
  {
   "cell_type": "code",
   "metadata": {"scale": 1.50},
   "outputs": [
    {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo=", "text/plain": ["<Figure>"]}},
    {"output_type": "error", "ename": "E", "evalue": "bad", "traceback": ["\u001b[31mline 2\u001b[0m"]}
   ],
   "source": [
    "name = \"caf\u00e9\"\n",
    "plot(name)"
   ]
  }
 ],
 "metadata": {"kernel": "python3"},
 "nbformat": 4,
 "nbformat_minor": 4
}
`

func TestANotebookReadsAsCells(t *testing.T) {
	b := newBench(t)
	b.put("n.ipynb", sampleNotebook)
	b.succeeds("read_file", args{"path": "n.ipynb"}, "\n1|<cell 1 markdown>\n2|# Sales\n3|<cell 2 code>\n4|name = \"café\"\n"+
		"5|plot(name)\n6|<output>\n7|<Figure>\n8|[image/png left out]\n9|<output>\n10|E: bad\n11|line 2")
	b.put("n.ipynb", "<<<<<<< HEAD\n"+sampleNotebook)
	b.succeeds("read_file", args{"path": "n.ipynb"}, "shown as it is stored, since it is not valid")
	b.succeeds("edit_file", replace("n.ipynb", "<<<<<<< HEAD\n", ""), "Edited")
	b.holds("n.ipynb", sampleNotebook)
}

func TestANotebooksEditKeepsItsOtherBytes(t *testing.T) {
	const first = "  {\n   \"cell_type\": \"markdown\",\n   \"metadata\": {},\n   \"source\": \"# Sales\"\n  },\n"
	const added = "  {\n   \"cell_type\": \"code\",\n   \"execution_count\": null,\n   \"metadata\": {},\n" +
		"   \"outputs\": [],\n   \"source\": [\n    \"import os\"\n   ]\n  },\n"
	for _, c := range []struct{ old, new, stored, becomes string }{
		{"\"café\"\nplot(name)", "\"café\"\nif a < b:\n\tplot(\"x\")", `"plot(name)"`, `"if a < b:\n",` + "\n    " + `"\tplot(\"x\")"`},
		{"Sales", "Costs\nby year", "Sales", `Costs\nby year`},
		{"# Sales", "# Sales\n<cell code>\nimport os", first, first + added},
		{"<cell 1 markdown>\n# Sales\n", "", first, ""},
		{"python3", "julia", "python3", "julia"},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			b := newBench(t)
			b.put("n.ipynb", strings.ReplaceAll(sampleNotebook, "\n", ending))
			b.succeeds("edit_file", replace("n.ipynb", c.old, c.new), "Edited")
			b.holds("n.ipynb", strings.ReplaceAll(strings.Replace(sampleNotebook, c.stored, c.becomes, 1), "\n", ending))
		}
	}
}

func TestAPatchChangesANotebooksCells(t *testing.T) {
	b := newBench(t)
	b.put("n.ipynb", sampleNotebook)
	patch := "*** Begin Patch\n*** Update File: n.ipynb\n@@\n-plot(name)\n+show(name)\n*** End Patch"
	b.succeeds("apply_patch", args{"input": patch}, "Updated")
	b.holds("n.ipynb", strings.Replace(sampleNotebook, "plot", "show", 1))
}

func TestANotebookIsNotDamaged(t *testing.T) {
	b := newBench(t)
	b.put("n.ipynb", sampleNotebook)
	b.fails("write_file", overwrite("n.ipynb", "<cell 1 code>\nx\n"), "not be valid JSON")
	b.fails("edit_file", replace("n.ipynb", `"python3"}`, `"julia"`), "not be valid JSON")
	b.fails("edit_file", replace("n.ipynb", "# Sales", "# Sales\n<cell 2 code>\nx"), "which has no number")
	b.fails("edit_file", replace("n.ipynb", "<cell 1 markdown>\n", ""), "before its first cell")
	b.holds("n.ipynb", sampleNotebook)
}
