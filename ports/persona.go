package ports

// CodePersonaNotFound is the code of a persona that has no card.
const CodePersonaNotFound Code = "persona_not_found"

// NoPersona, in the place of a persona's id, asks for none.
const NoPersona = "-"

// Persona is an identity with a memory of its own. The agent's profile still
// decides its tools and permissions. The zero value is no persona.
type Persona struct {
	ID   string `json:"id"`
	Path string `json:"path"` // of the card
	Name string `json:"name"`

	Title string   `json:"title,omitempty"`
	Job   string   `json:"job,omitempty"`
	Notes string   `json:"notes,omitempty"`
	Tags  []string `json:"tags,omitempty"`

	// Profile, Model and Effort hold unless the user chooses others.
	Profile string `json:"profile,omitempty"`
	Model   string `json:"model_alias,omitempty"`
	Effort  string `json:"thinking_effort,omitempty"`

	// Greetings has the card's greeting first, and then its other ones.
	Greetings    []string `json:"greetings,omitempty"`
	RoomGreeting string   `json:"room_greeting,omitempty"`
	Delivery     Delivery `json:"delivery"`
	// Shared is the scopes of memory that it can use beside its own.
	Shared []MemoryScope `json:"shared_memory"`
	// Skills names those that it is told to prefer.
	Skills []string `json:"skills,omitempty"`
	// HomeWorkspace is the working directory of its standing conversation. It is absolute.
	HomeWorkspace string `json:"home_workspace,omitempty"`

	// Room is set in a session's own copy, if the session is a member of that room.
	Room string `json:"room,omitempty"`

	Identity string `json:"identity"`
	// Examples is as much of the sample dialogue as reaches the prompt.
	Examples string `json:"examples,omitempty"`
	// Archived keeps it out of lists. It can still be named.
	Archived bool `json:"archived,omitempty"`
}

// Delivery is how a persona's words reach people.
type Delivery string

// The deliveries.
const (
	DeliverReply   Delivery = "reply"
	DeliverMessage Delivery = "message" // only what it sends with a tool
)

// Personas reads the cards afresh at each call.
type Personas interface {
	// List gives the usable cards by id, archived ones too, and those that are broken.
	List() ([]Persona, []SkippedFile)
	// Load fails with CodePersonaNotFound, or with what is wrong in the card.
	Load(id string) (Persona, error)
}

// PersonaInfo is what a front end shows of a session's persona.
type PersonaInfo struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Greeting is to be shown. It is set until the first message, and only for a person.
	Greeting string `json:"greeting,omitempty"`
}
