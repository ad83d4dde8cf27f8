package ports

// SandboxMode says how far an agent's commands and file changes are confined.
type SandboxMode string

// The sandbox modes.
const (
	SandboxOff       SandboxMode = "off"
	SandboxWorkspace SandboxMode = "workspace" // writes only to the working directory and a few other places
	SandboxReadOnly  SandboxMode = "read-only" // no writes
)

// The sandbox's settings.
const (
	Sandboxing      TextKey = "sandbox.mode"
	SandboxNetwork  BoolKey = "sandbox.allow_network"
	SandboxWritable ListKey = "sandbox.writable"
	SandboxCaches   BoolKey = "sandbox.build_caches"
)

// Sandbox is the system's means of confining programs.
type Sandbox interface {
	// Confine fails if the system cannot enforce the limits.
	Confine(Limits) (Confinement, error)
}

// Limits is what confined programs may do besides reading.
type Limits struct {
	Writable []string // absolute paths, each with all below it
	// Projects lists the writable folders that are worked in. Git can use their
	// repositories, but what says which programs Git and icode run stays as it is.
	Projects []string
	// Protected lists more folders that stay as they are, even in a writable place.
	Protected []string
	Temp      bool // also write to the temporary folders
	Caches    bool // also write to the caches of common build tools
	Network   bool
}

// Confinement is limits in force.
type Confinement struct {
	// Processes starts programs inside the limits.
	Processes Processes
	// Writable lists every place that they may write to, with links followed.
	Writable []string
	// Protects reports whether a path, with links followed, must not change all the same.
	Protects func(path string) bool
	Warnings []Warning
}
