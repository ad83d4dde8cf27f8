package intel

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"icode/domain/lsp"
	"icode/ports"
)

// maxSurveyed bounds the folders that are read to learn a project's languages.
const maxSurveyed = 100

// Deps is what a Client needs.
type Deps struct {
	Pool      *Pool
	Launcher  Launcher
	Config    ports.Config
	Installed func(program string) bool
	Syntax    ports.SyntaxChecker
	// Withheld is the approver's test for the files below a root; it may return nil.
	Withheld func(root string) func(path string) bool
	Dir      string // the working directory
	Late     *Late
	// WarnOnce gives a warning that the session has not given before.
	WarnOnce func(ports.Warning)
	// Changed is called when a server's state has changed.
	Changed func()
}

// Client is one agent's use of its workspace's servers. It is safe for concurrent use.
type Client struct {
	deps     Deps
	dir      string // with links followed
	trusted  bool
	servers  []*Server // those that are installed
	warnings []ports.Warning

	mu        sync.Mutex
	announced []ports.LanguageServerInfo
}

// New finds the servers that are installed, and starts none.
func New(deps Deps) *Client {
	c := &Client{deps: deps}
	c.dir = c.resolve(deps.Dir)
	settings := deps.Config.Settings()
	if !settings.Bool(ports.LanguageServersOn) {
		return c
	}
	specs, faults := lsp.Servers(settings.List(ports.MoreLanguageServers))
	for _, fault := range faults {
		c.warnings = append(c.warnings, ports.Warnf("language_server", "%v", fault))
	}
	for _, spec := range specs {
		if deps.Installed(spec.Argv[0]) {
			c.servers = append(c.servers, deps.Pool.server(spec, c.rootFor(spec), deps.Launcher))
		} else if !lsp.IsBuiltin(spec) {
			c.warnings = append(c.warnings, ports.Warnf("language_server",
				"%s names %q, which is not on the PATH; install it, or give its whole path.",
				ports.MoreLanguageServers, spec.Argv[0]))
		}
	}
	c.trusted = len(c.servers) > 0 && deps.Config.Trusts(ports.PartLSP, deps.Dir)
	return c
}

func (c *Client) resolve(path string) string {
	resolved, _ := c.deps.Pool.machine.Files.Resolve(path) // one that cannot be followed stays as it is
	return cmp.Or(resolved, path)
}

// rootFor is the outermost folder, from the top of the checkout down to the working
// directory, that has one of the server's manifests, or else the top.
func (c *Client) rootFor(spec ports.LanguageServerSpec) string {
	folders := c.deps.Config.Places("")
	for _, folder := range folders {
		for _, name := range spec.Manifests {
			if _, err := c.deps.Pool.machine.Files.Stat(filepath.Join(folder, name)); err == nil {
				return c.resolve(folder)
			}
		}
	}
	return c.resolve(folders[0])
}

// Warnings names the faults in the settings.
func (c *Client) Warnings() []ports.Warning { return c.warnings }

// Servers lists those that may run and that the project has a use for.
func (c *Client) Servers() []*Server {
	if !c.trusted {
		return nil
	}
	unused := slices.Clone(c.servers)
	for name := range c.nearestFiles() {
		unused = slices.DeleteFunc(unused, func(s *Server) bool {
			return lsp.Serves(s.Spec, name) || slices.Contains(s.Spec.Manifests, name)
		})
		if len(unused) == 0 {
			break
		}
	}
	return slices.DeleteFunc(slices.Clone(c.servers), func(s *Server) bool { return slices.Contains(unused, s) })
}

// nearestFiles names the files in the folders that are nearest to the working directory and the top of the checkout.
func (c *Client) nearestFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		folders := slices.Compact([]string{c.deps.Dir, c.deps.Config.Places("")[0]})
		for i := 0; i < len(folders) && i < maxSurveyed; i++ { // folders grows meanwhile
			entries, _ := c.deps.Pool.machine.Files.ReadDir(folders[i]) // what cannot be read is of no use
			for _, entry := range entries {
				switch name := entry.Name(); {
				case strings.HasPrefix(name, "."), name == "node_modules":
				case entry.IsDir():
					folders = append(folders, filepath.Join(folders[i], name))
				case !yield(name):
					return
				}
			}
		}
	}
}

// Locate follows the links in an absolute path, and finds the file's server, if it has one.
func (c *Client) Locate(path string) (string, *Server) {
	path = c.resolve(path)
	for _, s := range c.servers {
		if lsp.Serves(s.Spec, path) && ports.Within(s.Root, path) {
			return path, s
		}
	}
	return path, nil
}

// Name is a server's path as the model should see it.
func (c *Client) Name(path string) string { return ports.RelPath(c.dir, path) }

// Withheld returns the test as it stands now. It holds for a link to such a file too.
func (c *Client) Withheld() Withheld {
	hidden := c.deps.Withheld(c.dir)
	return func(path string) bool { return hidden != nil && (hidden(path) || hidden(c.resolve(path))) }
}

// Infos describes the servers that are installed.
func (c *Client) Infos() (infos []ports.LanguageServerInfo) {
	for _, s := range c.servers {
		info := s.info()
		if !c.trusted {
			info.State, info.Problem = ports.ServerUntrusted, ""
		}
		infos = append(infos, info)
	}
	return infos
}

// Announce has the session describe itself again, if a server's state has changed.
func (c *Client) Announce() {
	infos := c.Infos()
	c.mu.Lock()
	changed := !reflect.DeepEqual(infos, c.announced)
	c.announced = infos
	c.mu.Unlock()
	if changed {
		c.deps.Changed()
	}
}

// Try starts a server, for the doctor.
func (s *Server) Try(ctx context.Context) error {
	return s.Use(ctx, func(context.Context, *Running) error { return nil })
}
