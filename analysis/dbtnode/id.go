package dbtnode

import (
	"crypto/md5"
	"encoding/hex"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// ID is dbt's unique id of a resource. It is Resource.UniqueID, but that a generic test has a hash of its arguments
// after its name, and a unit test has its model before it.
func ID(resource *project.Resource) string {
	if resource.Test != nil {
		sum := md5.Sum([]byte(resource.Name + repr(hashable(testMetadata(resource.Test)))))
		return resource.UniqueID() + "." + hex.EncodeToString(sum[len(sum)-5:])
	}
	if spec, isUnitTest := resource.Spec.(*project.UnitTestSpec); isUnitTest {
		return "unit_test." + resource.Package.Name + "." + spec.Model.Name + "." + resource.Name
	}
	return resource.UniqueID()
}

// hashable sorts keys and turns every scalar into its text.
func hashable(value any) any {
	switch value := value.(type) {
	case data.Map:
		sorted := make(data.Map, len(value))
		for i, entry := range value {
			sorted[i] = data.Entry{Key: entry.Key, Value: hashable(entry.Value)}
		}
		slices.SortFunc(sorted, func(a, b data.Entry) int { return strings.Compare(a.Key, b.Key) })
		return sorted
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = hashable(item)
		}
		return items
	}
	return str(value)
}
