//go:build interop && unix

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// sample is a project in which file declares Cart's method total, which user calls.
// A third file has an error from the start.
type sample struct {
	files               map[string]string
	file, user          string
	total, sum          string    // the method's name, and a new one
	breaks              [2]string // an edit of file that breaks user
	newFile, newContent string    // a file with one error, on line 2
	compile             []string
}

func TestGopls(t *testing.T) {
	useServer(t, installGopls(t), sample{
		files: map[string]string{
			"go.mod": "module shop\n\ngo 1.22\n",
			"cart/cart.go": "package cart\n\ntype Cart struct{}\n\n" +
				"// Total adds it up.\nfunc (c *Cart) Total() int { return 1 }\n",
			"till/till.go": "package till\r\n\r\nimport \"shop/cart\"\r\n\r\n" +
				"var _, _ = \"😀\", new(cart.Cart).Total()\r\n",
			"old/old.go": "package old\n\nvar _ = oldMistake\n",
		},
		file: "cart/cart.go", user: "till/till.go", total: "Total", sum: "Sum",
		breaks:  [2]string{"Sum()", "Sum(tax int)"},
		newFile: "till/new.go", newContent: "package till\nvar _ int = \"text\"\n",
		compile: []string{"go", "build", "./cart", "./till"},
	})
}

func TestTypeScriptLanguageServerFromNPM(t *testing.T) {
	bin := filepath.Join(installFromNPM(t, "lsp"), "node_modules", ".bin")
	useServer(t, bin, sample{
		files: map[string]string{
			"tsconfig.json": `{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}`,
			"cart/cart.ts":  "export class Cart {\n  /** It adds it up. */\n  total(): number { return 1 }\n}\n",
			"cart/index.ts": "export * from './cart'\n",
			"till.ts":       "import { Cart } from './cart'\r\n\r\nexport const due = ['😀', new Cart().total()]\r\n",
			"old.ts":        "import './cart'\noldMistake()\n",
		},
		file: "cart/cart.ts", user: "till.ts", total: "total", sum: "sum",
		breaks:  [2]string{"sum()", "sum(tax: number)"},
		newFile: "new.ts", newContent: "import { Cart } from './cart'\nexport const n: number = new Cart()\n",
		compile: []string{filepath.Join(bin, "tsc"), "--noEmit", "--lib", "es5", "till.ts"},
	})
}

func TestPyrightFromNPM(t *testing.T) {
	bin := filepath.Join(installFromNPM(t, "lsp"), "node_modules", ".bin")
	useServer(t, bin, sample{
		files: map[string]string{
			"shop/__init__.py": "from .cart import Cart as Cart\n",
			"shop/cart.py": "class Cart:\n    def total(self) -> int:\n" +
				"        \"\"\"It adds it up.\"\"\"\n        return 1\n",
			"till.py": "from shop import Cart\r\n\r\ndue = ['😀', Cart().total()]\r\n",
			"old.py":  "import shop\noldMistake()\n",
		},
		file: "shop/cart.py", user: "till.py", total: "total", sum: "sum",
		breaks:  [2]string{"(self)", "(self, tax: int)"},
		newFile: "new.py", newContent: "from shop import Cart\nn: int = Cart()\n",
		compile: []string{filepath.Join(bin, "pyright"), "till.py", "shop"},
	})
}

func useServer(t *testing.T, bin string, s sample) {
	w := harness.New(t)
	w.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for name, content := range s.files {
		w.Write(name, content)
	}
	w.Run("trust").OK()
	model := w.Model(fake.Chat,
		e2e.CodeIntel("references", "Cart."+s.total), e2e.CodeIntel("hover", s.total),
		e2e.CodeIntel("symbols", "Cart"),
		e2e.CodeIntel("definition", s.total, "path", s.user),
		e2e.CodeIntel("rename", "Cart."+s.total, "new_name", s.sum),
		fake.Say("Renamed."))

	w.Run(e2e.Task("Rename")...).OK()

	results := e2e.ToolResults(t, model, 5)
	harness.Contains(t, results[0], "2 references", s.file+":", s.user+":")
	harness.Contains(t, results[1], "adds it up")
	harness.Contains(t, results[2], s.file+":")
	harness.Contains(t, results[3], "1 definition\n"+s.file+":")
	harness.Lacks(t, results[4], "introduced", "partial", "not checked")
	harness.Equal(t, "the caller", w.Read(s.user), strings.Replace(s.files[s.user], s.total, s.sum, 1))
	compile := exec.Command(s.compile[0], s.compile[1:]...)
	compile.Dir = w.Dir
	if output, err := compile.CombinedOutput(); err != nil {
		t.Errorf("the rename does not compile: %v\n%s", err, output)
	}

	// The first edit meets a server that has yet to start, and the second a warm one.
	inUser, inNew := "\n"+s.user+":", "\n"+s.newFile+":2: "
	write := fake.Call("write_file", fake.Args{"path": s.newFile, "content": s.newContent})
	model = w.Model(fake.Chat)
	model.Otherwise(eachUntilTold([]string{inUser, inNew}, e2e.EditFile(s.file, s.breaks[0], s.breaks[1]), write))

	w.Run(e2e.Task("Break")...).OK()

	said := allSaid(e2e.LastRequest(model))
	harness.Contains(t, said, inUser, inNew)
	harness.Equal(t, "reports of one error", strings.Count(said, "introduced 1 error"), 2)
	harness.Lacks(t, said, "oldMistake")
}

func allSaid(r fake.Request) string {
	return strings.Join(slices.Concat(r.Texts(fake.Tool), r.Texts(fake.User)), "\n")
}

// eachUntilTold takes each step, and passes the time until the model has been told that step's text.
func eachUntilTold(texts []string, steps ...fake.Step) fake.Step {
	taken := 0
	return fake.From(func(r fake.Request) fake.Step {
		switch {
		case taken > 0 && !strings.Contains(allSaid(r), texts[taken-1]):
			return e2e.PassTime(r)
		case taken < len(steps):
			taken++
			return steps[taken-1]
		}
		return fake.Say("Done.")
	})
}

// installGopls returns its folder. It takes conda-forge's build if it can, since compiling takes minutes.
func installGopls(t testing.TB) string {
	prefix, err := filepath.Abs(filepath.Join("..", "..", ".tools", "gopls"))
	harness.Must(t, err)
	bin := filepath.Join(prefix, "bin")
	if _, err := exec.LookPath(filepath.Join(bin, "gopls")); err == nil {
		return bin
	}
	install := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
		"--channel", "conda-forge", "gopls")
	if install.Err != nil {
		install = exec.Command("go", "install", "golang.org/x/tools/gopls@v0.20.0")
		install.Env = append(os.Environ(), "GOBIN="+bin)
	}
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", install, err, output)
	}
	return bin
}
