package selection

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"runnel/analysis/affected"
	"runnel/analysis/artifact/dbtfile"
	"runnel/analysis/modified"
	"runnel/analysis/previous"
	"runnel/analysis/snapshot"
)

// Earlier is what the methods state:, result: and source_status: compare a project with. Nothing is read unless they ask.
type Earlier struct {
	Context context.Context
	// State is the folder of --state, or nil. Output is where the latest freshness of sources is.
	State  *previous.Folder
	Output previous.Folder
	// Base gives the project at the revision of --base. It is nil without one.
	Base func() (*snapshot.Snapshot, error)
}

// affectedValue is Runnel's own value of state:.
const affectedValue = "affected"

func (e *evaluator) byState(value string) (predicate, error) {
	values := append(modified.Values(), affectedValue)
	switch {
	case !slices.Contains(values, value):
		return nil, unknown("state", value, values)
	case value == affectedValue && e.earlier.Base == nil:
		return nil, errors.New("'state:affected' reads the SQL of a git revision; name one with --base, such as --base origin/main")
	case e.earlier.Base == nil && e.earlier.State == nil:
		return nil, errors.New("'state:' needs something to compare with: --base GITREF, or --state with a folder that holds dbt's manifest.json")
	}
	comparison, err := e.compare()
	if err == nil && slices.Contains([]string{"modified", "unmodified", "modified.contract", affectedValue}, value) {
		err = e.checkContracts(comparison)
	}
	if err != nil {
		return nil, err
	}
	if value == affectedValue {
		return e.byEffect(comparison)
	}
	return e.hasState(comparison, value), nil
}

func (e *evaluator) hasState(comparison *modified.Comparison, values ...string) predicate {
	return previous.AnyID(e.snapshot, func(id string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return comparison.Matches(value, id) })
	})
}

// byEffect is state:affected.
func (e *evaluator) byEffect(comparison *modified.Comparison) (predicate, error) {
	base, err := e.earlier.Base()
	if err != nil {
		return nil, err
	}
	whole := e.snapshot.Whole()
	inWhole := affected.Nodes(e.earlier.Context, base, whole)
	isAffected := func(node *snapshot.Node) bool { return inWhole(whole.Node(node.ID)) }
	// Grants and comments change no row, and yet they are built.
	isRedecorated, isModified := e.hasState(comparison, "modified.persisted_descriptions", "modified.configs"), e.hasState(comparison, "new", "modified")
	return func(node *snapshot.Node) bool {
		if !node.Enabled {
			return false
		}
		if affected.Judges(node) {
			return isAffected(node) || node.Kind.IsRelation() && isRedecorated(node)
		}
		// A test follows the nodes that it reads by indirect selection.
		return isModified(node) || !node.Kind.IsTest() && slices.ContainsFunc(e.snapshot.Lookup(node.Parents), func(parent *snapshot.Node) bool {
			return affected.Judges(parent) && isAffected(parent)
		})
	}, nil
}

// compare sets the project's manifest beside that of the revision or, with none, that of the folder.
func (e *evaluator) compare() (*modified.Comparison, error) {
	if e.comparison != nil {
		return e.comparison, nil
	}
	readOld, err := e.oldManifest()
	if err != nil {
		return nil, err
	}
	var old, now *previous.Manifest
	var reading errgroup.Group
	reading.Go(func() (err error) { old, err = readOld(); return err })
	reading.Go(func() (err error) { now, err = manifestOf(e.snapshot); return err })
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	e.comparison = &modified.Comparison{Old: old, New: now, ComparesUnrendered: e.snapshot.Project.Flags.Bool("state_modified_compare_more_unrendered_values", false)}
	return e.comparison, nil
}

// oldManifest gives the part of reading it that may run beside other work.
func (e *evaluator) oldManifest() (func() (*previous.Manifest, error), error) {
	if e.earlier.Base == nil {
		return e.earlier.State.Manifest, nil
	}
	base, err := e.earlier.Base()
	return func() (*previous.Manifest, error) { return manifestOf(base) }, err
}

// manifestOf goes by way of JSON, so that both sides of a comparison have been through the same reader.
func manifestOf(s *snapshot.Snapshot) (*previous.Manifest, error) {
	var written bytes.Buffer
	if err := dbtfile.WriteManifest(&written, s, dbtfile.Options{}); err != nil {
		return nil, err
	}
	return previous.DecodeManifest(&written)
}

// checkContracts follows dbt: a broken contract is an error in a model with versions, and a warning in any other.
func (e *evaluator) checkContracts(comparison *modified.Comparison) error {
	for _, breach := range comparison.Breaches(time.Now()) {
		if breach.Versioned {
			return Refusal(breach.Message + "; make the change in a new version")
		}
		e.warn(breach.Message)
	}
	return nil
}

// Refusal is the error of a selection that is written well, and finds a change that must not go on.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// resultValues are dbt's statuses.
var resultValues = []string{"success", "error", "fail", "warn", "pass", "skipped", "no-op", "partial success", "runtime error"}

func (e *evaluator) byResult(value string) (predicate, error) {
	if !slices.Contains(resultValues, value) {
		return nil, unknown("result", value, resultValues)
	}
	if e.earlier.State == nil {
		return nil, errors.New("'result:' needs --state with a folder that holds run_results.json")
	}
	results, err := e.earlier.State.Results()
	if err != nil {
		return nil, err
	}
	return results.With(e.snapshot, func(status string) bool { return status == value }), nil
}

func (e *evaluator) bySourceStatus(value string) (predicate, error) {
	if value != "fresher" {
		return nil, unknown("source status", value, []string{"fresher"})
	}
	if e.earlier.State == nil {
		return nil, errors.New("'source_status:' needs --state with a folder that holds the sources.json of an earlier run")
	}
	before, err := e.earlier.State.LoadedAt()
	if err != nil {
		return nil, err
	}
	now, err := e.earlier.Output.LoadedAt()
	if err != nil {
		return nil, fmt.Errorf("%w; run `runnel source freshness` first", err)
	}
	return previous.AnyID(e.snapshot, func(id string) bool {
		loaded, isChecked := now[id]
		return isChecked && loaded.After(before[id])
	}), nil
}
