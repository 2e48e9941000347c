package settings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
)

// Partition is one of the values that tell a table's partitions apart.
type Partition struct {
	// SQL reads a row's columns. Grain, if set, is the unit of time to which its value is cut.
	SQL, Grain string
}

var (
	grains = []string{"hour", "day", "month", "year"}
	// transform is a partition of Iceberg or Spark that is more than a column, as in day(seen_at).
	transform = regexp.MustCompile(`(?i)^(hour|day|month|year|bucket|truncate|void)s?\s*\((.*)\)$`)
	// arrayItem is a string in a Trino property such as ARRAY['region', 'day(seen_at)'].
	arrayItem = regexp.MustCompile(`'((?:[^']|'')*)'`)
)

// readPartitions reads what insert_overwrite replaces, as any of dbt's adapters spells it.
func (r *reader) readPartitions() {
	in := r.Incremental
	in.Keys, in.Replaced = nil, r.config.Strings("partitions")
	for _, key := range []string{"partition_by", "partitioned_by"} {
		r.needKnown(key, r.config.Get(key))
		for _, written := range data.List(r.config.Get(key)) {
			r.addPartition(key, written)
		}
	}
	for _, property := range r.config.Map.Map("properties") {
		if key := strings.ToLower(property.Key); len(in.Partitions) == 0 && (key == "partitioning" || key == "partitioned_by") {
			for _, item := range arrayItem.FindAllStringSubmatch(data.String(property.Value), -1) {
				r.addPartition("properties", strings.ReplaceAll(item[1], "''", "'"))
			}
		}
	}
	r.needKnown("partitions", r.config.Get("partitions"))
	if len(in.Replaced) > 0 && len(in.Partitions) != 1 {
		r.unsupported("partitions", "a list of partitions unless partition_by has one column")
	}
}

func (r *reader) addPartition(key string, written any) {
	partition := Partition{SQL: strings.TrimSpace(data.String(written))}
	if fields, isMap := written.(data.Map); isMap {
		partition = partitionByFields(fields)
	} else if call := transform.FindStringSubmatch(partition.SQL); call != nil {
		partition = Partition{SQL: call[2], Grain: strings.ToLower(call[1])}
	}
	if partition.SQL == "" || partition.Grain != "" && !slices.Contains(grains, partition.Grain) {
		r.unsupported(key, "insert_overwrite on partitions other than by a value, a range of numbers or a unit of time")
	}
	r.Incremental.Partitions = append(r.Incremental.Partitions, partition)
}

// partitionByFields reads BigQuery's form. Its SQL is "" if that is incomplete.
func partitionByFields(fields data.Map) Partition {
	column, bounds := fields.String("field"), fields.Map("range")
	if !strings.EqualFold(fields.String("data_type"), "int64") {
		return Partition{SQL: column, Grain: strings.ToLower(cmp.Or(fields.String("granularity"), "day"))}
	}
	start, end, width := bounds.Int("start", 0), bounds.Int("end", 0), bounds.Int("interval", 0)
	if column == "" || width <= 0 {
		return Partition{}
	}
	// A range goes by its first number. The numbers outside all ranges share one partition.
	return Partition{SQL: fmt.Sprintf("case when %[1]s >= %[2]d and %[1]s < %[3]d then %[1]s - (%[1]s - (%[2]d)) %% %[4]d when %[1]s is not null then %[3]d end",
		column, start, end, width)}
}
