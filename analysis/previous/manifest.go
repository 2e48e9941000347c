package previous

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
)

// Manifest is the part of dbt's manifest that deferral and the state: methods read.
type Manifest struct {
	Metadata struct {
		Schema string `json:"dbt_schema_version"`
	} `json:"metadata"`
	Nodes  map[string]*Node  `json:"nodes"`
	Macros map[string]*Macro `json:"macros"`
	// The other sections are compared field by field, and are not read in any other way.
	Sources        map[string]Fields `json:"sources"`
	Exposures      map[string]Fields `json:"exposures"`
	Metrics        map[string]Fields `json:"metrics"`
	SemanticModels map[string]Fields `json:"semantic_models"`
	SavedQueries   map[string]Fields `json:"saved_queries"`
	UnitTests      map[string]Fields `json:"unit_tests"`
}

// Fields are a JSON object.
type Fields = map[string]any

// Node is a model, seed, snapshot, test, analysis or hook.
type Node struct {
	Kind     project.Kind `json:"resource_type"`
	Name     string       `json:"name"`
	FQN      []string     `json:"fqn"`
	Database string       `json:"database"`
	Schema   string       `json:"schema"`
	Alias    string       `json:"alias"`
	RawCode  string       `json:"raw_code"`
	Checksum struct {
		Name, Checksum string
	} `json:"checksum"`
	Config struct {
		Materialized string `json:"materialized"`
		PersistDocs  Fields `json:"persist_docs"`
		Quoting      Fields `json:"quoting"`
	} `json:"config"`
	// UnrenderedConfig is the config as the project's files write it, which is the same for every target.
	UnrenderedConfig Fields            `json:"unrendered_config"`
	Description      string            `json:"description"`
	Columns          map[string]Column `json:"columns"`
	Constraints      []Fields          `json:"constraints"`
	Contract         struct {
		Enforced bool `json:"enforced"`
	} `json:"contract"`
	Access          string    `json:"access"`
	Version         any       `json:"version"`
	LatestVersion   any       `json:"latest_version"`
	DeprecationDate string    `json:"deprecation_date"`
	TestMetadata    Fields    `json:"test_metadata"`
	DependsOn       DependsOn `json:"depends_on"`
}

// Column is a column that YAML lists.
type Column struct {
	Description string   `json:"description"`
	Type        string   `json:"data_type"`
	Constraints []Fields `json:"constraints"`
}

// DependsOn has the ids of the macros that a node or a macro calls.
type DependsOn struct {
	Macros []string `json:"macros"`
}

// Macro is a macro of the project, of a package or of dbt.
type Macro struct {
	Package   string    `json:"package_name"`
	SQL       string    `json:"macro_sql"`
	DependsOn DependsOn `json:"depends_on"`
}

// Relation gives the table or view of a node that has one.
func (n *Node) Relation(quoting project.Quoting) (relation project.Relation, isStored bool) {
	for part, quoted := range map[string]*bool{"database": &quoting.Database, "schema": &quoting.Schema, "identifier": &quoting.Identifier} {
		if wanted, isSet := n.Config.Quoting[part].(bool); isSet {
			*quoted = wanted
		}
	}
	isStored = n.Kind.Namespace() == project.Model && n.Config.Materialized != string(project.AsEphemeral)
	return project.Relation{Database: n.Database, Schema: n.Schema, Identifier: n.Alias, Quoting: quoting}, isStored
}

// Manifest reads manifest.json, which must be in dbt's format.
func (f Folder) Manifest() (*Manifest, error) {
	var manifest Manifest
	err := f.read(ManifestFile, &manifest)
	// A value of the wrong type does not stop the decoder, so the metadata is there even so.
	_, isOtherShape := errors.AsType[*json.UnmarshalTypeError](err)
	if (err == nil || isOtherShape) && !strings.Contains(manifest.Metadata.Schema, "/manifest/") {
		return nil, fmt.Errorf("%s is not a manifest in dbt's format; `runnel parse --dbt-artifacts DIR` writes one", f.path(ManifestFile))
	}
	if err == nil && (manifest.Nodes == nil || hasNull(manifest.Nodes) || hasNull(manifest.Macros)) {
		return nil, fmt.Errorf("%s is damaged: it lacks its nodes or macros", f.path(ManifestFile))
	}
	return &manifest, err
}

func hasNull[Entry any](entries map[string]*Entry) bool {
	return slices.Contains(slices.Collect(maps.Values(entries)), nil)
}

// DecodeManifest reads a manifest that is known to be in dbt's format.
func DecodeManifest(from io.Reader) (*Manifest, error) {
	var manifest Manifest
	return &manifest, decode(from, &manifest)
}
