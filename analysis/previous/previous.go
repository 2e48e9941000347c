// Package previous reads the artifacts of an earlier run: dbt's manifest, run results and freshness of sources.
package previous

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/text/transform"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
)

// The files of a folder of artifacts.
const (
	ManifestFile = "manifest.json"
	ResultsFile  = "run_results.json"
	SourcesFile  = "sources.json"
)

// Folder holds the artifacts of one run.
type Folder struct {
	// Name is what messages call it.
	Name  string
	Files fs.FS
}

func (f Folder) path(name string) string { return filepath.Join(f.Name, name) }

func (f Folder) read(name string, into any) error {
	file, err := f.Files.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s", f.path(name))
	} else if err != nil {
		return fmt.Errorf("%s can't be read: %w", f.path(name), err)
	}
	defer file.Close()
	if err := decode(transform.NewReader(file, text.Decoder()), into); err != nil {
		return fmt.Errorf("%s can't be read: %w", f.path(name), err)
	}
	return nil
}

func decode(from io.Reader, into any) error {
	content, err := io.ReadAll(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// Results are how the nodes of a run ended, as dbt or Runnel wrote it.
type Results struct {
	// Version and Command are Runnel's alone.
	Version int    `json:"version"`
	Command string `json:"command"`
	// Arguments are the flags of the command, by dbt's names for them, such as "full_refresh".
	Arguments map[string]any `json:"args"`
	Results   []Result       `json:"results"`
}

// Result is how one node ended.
type Result struct {
	UniqueID string `json:"unique_id"`
	// Status is in dbt's words: success, pass, warn, fail, error, skipped and so on.
	Status string `json:"status"`
	// Code, Kind and Warnings are Runnel's.
	Code     diag.Code    `json:"code"`
	Kind     project.Kind `json:"resource_type"`
	Warnings []string     `json:"warnings"`
}

// resultsVersion is the latest format of Runnel's run results.
const resultsVersion = 1

// Results reads run_results.json.
func (f Folder) Results() (*Results, error) {
	var results Results
	switch err := f.read(ResultsFile, &results); {
	case err != nil:
		return nil, err
	case results.Results == nil:
		return nil, fmt.Errorf("%s has no list of results", f.path(ResultsFile))
	case results.Version > resultsVersion:
		return nil, fmt.Errorf("%s has format %d, and this Runnel reads up to %d; upgrade it", f.path(ResultsFile), results.Version, resultsVersion)
	}
	if which, isDbts := results.Arguments["which"].(string); isDbts {
		results.Command = which
	}
	for i, result := range results.Results {
		if results.Version > 0 {
			results.Results[i].Status = DbtStatus(result.Status, result.Kind, result.Code, len(result.Warnings) > 0)
		}
	}
	return &results, nil
}

// DbtStatus puts a status of Runnel's in the words of dbt.
func DbtStatus(status string, kind project.Kind, code diag.Code, warned bool) string {
	switch {
	case status == "cancelled" || status == "skipped":
		return "skipped"
	case !kind.IsTest():
		return status
	case status == "success" && warned:
		return "warn"
	case status == "success":
		return "pass"
	case code == diag.TestFailed:
		return "fail"
	}
	return "error"
}

// LoadedAt reads sources.json, and gives the time of the newest row of each source that could be checked, by its id.
func (f Folder) LoadedAt() (map[string]time.Time, error) {
	var file struct {
		Results []struct {
			UniqueID string     `json:"unique_id"`
			Newest   *time.Time `json:"max_loaded_at"`
		} `json:"results"`
	}
	if err := f.read(SourcesFile, &file); err != nil {
		return nil, err
	}
	if file.Results == nil {
		return nil, fmt.Errorf("%s has no list of results", f.path(SourcesFile))
	}
	times := map[string]time.Time{}
	for _, result := range file.Results {
		if result.Newest != nil {
			times[result.UniqueID] = *result.Newest
		}
	}
	return times, nil
}
