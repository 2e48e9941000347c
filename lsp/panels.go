package lsp

import (
	"encoding/json"

	"go.lsp.dev/uri"
)

// Commands that workspace/executeCommand runs, each with one Target as its argument. Lenses and code actions name them.
// The three that show something open a document; an editor with panels catches them and sends the matching request.
const (
	// CommandBuild and CommandTest answer with the JSON of `runnel build` when the run ends.
	CommandBuild = "runnel.build"
	CommandTest  = "runnel.test"
	// CommandCancel stops the builds and previews of the target's project, or of all projects when it has no argument.
	CommandCancel   = "runnel.cancel"
	CommandPreview  = "runnel.preview"
	CommandCompiled = "runnel.showCompiled"
	CommandLineage  = "runnel.showLineage"
)

// Messages beyond LSP, which only feed panels. Each request takes a Target.
const (
	// MethodStatus answers with a Status, or null outside a project, once the diagnostics of all earlier edits are sent.
	MethodStatus = "runnel/status"
	// MethodStatusChanged is a notification with a Status, sent when a project starts to load and whenever it settles.
	MethodStatusChanged = "runnel/statusChanged"
	// MethodCompiled answers with Compiled, or null when the file holds no query.
	MethodCompiled = "runnel/compiled"
	// MethodPreview runs the query and answers with Rows. Cancelling the request stops it.
	MethodPreview = "runnel/preview"
	// MethodLineage answers with the graph around the target that `runnel lineage --format html` draws, or null.
	MethodLineage = "runnel/lineage"
	// MethodExecute is a notification with a Command for an editor with Panels to run, after the user has picked it in a message.
	MethodExecute = "runnel/execute"
	// MethodLocate answers with the Location that defines the target's node or column, or null.
	MethodLocate = "runnel/locate"
)

// Target says what a command or a panel's request is about.
type Target struct {
	// URI is a file of the project. With no Node, the target is the first node that the file declares or describes.
	URI uri.URI `json:"uri"`
	// Node is an id such as "model.orders".
	Node string `json:"node,omitzero"`
	// Column is a column of the node, or a member of a cube.
	Column string `json:"column,omitzero"`
	// CTE limits a preview to one of the model's CTEs.
	CTE string `json:"cte,omitzero"`
	// Argument is whatever else the command asks for.
	Argument string `json:"argument,omitzero"`
	// Upstream and Downstream widen a build to the node's ancestors and descendants.
	Upstream    bool `json:"upstream,omitzero"`
	Downstream  bool `json:"downstream,omitzero"`
	FullRefresh bool `json:"fullRefresh,omitzero"`
	// Incremental asks for the compiled SQL of a run in which is_incremental() is true.
	Incremental bool `json:"incremental,omitzero"`
	// DeferTo is a target to defer to in this command, whatever the settings say.
	DeferTo string `json:"deferTo,omitzero"`
	// Depth is how many steps of lineage to give in each direction. Zero means the default.
	Depth int `json:"depth,omitzero"`
}

// Status describes one project.
type Status struct {
	Root uri.URI `json:"root"`
	// Loading says that only Root is known yet.
	Loading bool   `json:"loading"`
	Project string `json:"project"`
	Target  string `json:"target"`
	// Targets are all that the profile has. With NoProfile there are none, and builds use the embedded DuckDB.
	Targets   []string `json:"targets,omitempty"`
	NoProfile bool     `json:"noProfile,omitempty"`
	// Problem says why no command can connect.
	Problem string `json:"problem,omitempty"`
	Dialect string `json:"dialect"`
	// InferredBecause says why the dialect was chosen, if nothing names one.
	InferredBecause string `json:"inferredBecause,omitempty"`
	Models          int    `json:"models"`
	Errors          int    `json:"errors"`
	Warnings        int    `json:"warnings"`
}

// Compiled is a node's SQL as a build would run it, from the text on screen.
type Compiled struct {
	Node string `json:"node"`
	SQL  string `json:"sql"`
	// Problem says why SQL is cut short or has gaps, or is empty.
	Problem string `json:"problem"`
	// Variant says which side of is_incremental() SQL shows, or is empty.
	Variant string `json:"variant,omitempty"`
}

// Rows are a preview. Decimals, huge integers, lists and structs are text, so that no reader rounds them.
type Rows struct {
	Columns []string `json:"columns"`
	Types   []string `json:"types"`
	Rows    [][]any  `json:"rows"`
	// Truncated says that the query has more rows.
	Truncated bool `json:"truncated"`
}

// Settings are the "runnel" section of the editor's configuration. They apply without a restart.
type Settings struct {
	Target  string `json:"target,omitzero"`
	Profile string `json:"profile,omitzero"`
	// ProfilesDir may be relative to the project.
	ProfilesDir string `json:"profilesDir,omitzero"`
	Dialect     string `json:"dialect,omitzero"`
	// Vars is an object.
	Vars json.RawMessage `json:"vars,omitzero"`
	// PreviewLimit is the most rows that a preview shows. Zero means 100.
	PreviewLimit int `json:"previewLimit,omitzero"`
	// DeferTo is a target, and DeferState a folder with dbt's manifest, whose tables stand in for those that are not built.
	// With FavorState they stand in for all that is not selected.
	DeferTo    string `json:"deferTo,omitzero"`
	DeferState string `json:"deferState,omitzero"`
	FavorState bool   `json:"favorState,omitzero"`
}

// InitializationOptions are the first Settings, and what no workspace's settings may change.
type InitializationOptions struct {
	Settings
	// Untrusted keeps analysis and refuses whatever would run SQL. To lift it, start the server again.
	Untrusted bool `json:"untrusted,omitzero"`
	// Panels says that the editor shows results itself, and understands MethodExecute.
	Panels bool `json:"panels,omitzero"`
}
