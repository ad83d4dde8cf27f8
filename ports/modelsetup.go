package ports

import "context"

// ModelKey is a key of a model profile's file; a dot leads into price.
type ModelKey string

// The keys that first-run setup fills in. domain/modelprofile lists them all.
const (
	ModelKeyName     ModelKey = "name"
	ModelKeyProvider ModelKey = "provider"
	ModelKeyStyle    ModelKey = "api_style"
	ModelKeyModelID  ModelKey = "model_id"
	ModelKeyBaseURL  ModelKey = "base_url"
	ModelKeyAPIKey   ModelKey = "api_key"
	ModelKeyContext  ModelKey = "max_context_tokens"
	ModelKeyOutput   ModelKey = "max_output_tokens"
	ModelKeyVision   ModelKey = "vision"
)

// ModelDraft is a model profile as a person edits it.
type ModelDraft struct {
	ID string // empty for a new profile
	// CopyOf is the id of the profile whose file a new one starts from, if any.
	CopyOf string
	// Values holds each key as text; http_headers and chat_options are JSON. An
	// empty value takes the default, and an absent key stays as the file has it.
	Values map[ModelKey]string
}

// ModelProfiles keeps the user's model profiles. Every call reads the files afresh.
type ModelProfiles interface {
	List() []ModelListing
	// Read returns what a profile's file says, its API key included.
	Read(selector string) (ModelDraft, error)
	// Save checks a draft, writes what changed and returns the profile's id. An
	// id that no profile has makes a new one. While no model is active, the first
	// usable profile saved becomes so.
	Save(ctx context.Context, draft ModelDraft) (id string, err error)
	// Delete refuses the last profile. If it was the active one, another takes over.
	Delete(ctx context.Context, selector string) error
	// Activate makes a model the one that new sessions use.
	Activate(ctx context.Context, selector string) error
}

// ModelService is somewhere that models are served.
type ModelService struct {
	Provider Provider
	Label    string
	URL      string
	// URLPattern marks a URL with a word in capitals that the user must replace.
	URLPattern bool
	// NeedsKey services refuse requests without one.
	NeedsKey    bool
	KeyVariable string
	// KeyFound and URLFound say that the environment sets its key, and its URL.
	KeyFound, URLFound bool
}

// ModelProbe tries out a draft, and saves nothing.
type ModelProbe interface {
	// Services lists first those that the environment sets up. It contacts nobody.
	Services() []ModelService
	// Offered fetches the models of the draft's server, with what is known of
	// them. The provider's usual model for coding comes first.
	Offered(ctx context.Context, draft ModelDraft) ([]ModelFacts, error)
	// Others fetches the other models on the server of a model, with the prefix that selects them.
	Others(ctx context.Context, selector string) (prefix string, models []ModelFacts, err error)
	// Test makes one short request.
	Test(ctx context.Context, draft ModelDraft) error
}

// ModelLister asks the server of a resolved profile for its models.
type ModelLister interface {
	ListModels(ctx context.Context, profile ModelProfile) ([]ModelFacts, error)
}

// ModelInspector asks the server of a resolved profile about that one model.
type ModelInspector interface {
	// Inspect gives no window if the server states none, as a local one does until it has loaded the model.
	Inspect(ctx context.Context, profile ModelProfile) (ModelFacts, error)
}

// ModelServers is every way of reaching the servers of models.
type ModelServers interface {
	Connector
	ModelLister
	ModelInspector
}
