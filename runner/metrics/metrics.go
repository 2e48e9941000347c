// Package metrics publishes the measurements of builds and jobs to the sinks in runnel.yml.
package metrics

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/push"
	model "github.com/prometheus/client_model/go"

	"runnel/analysis/data"
	"runnel/analysis/jobspec"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/history"
	"runnel/runner/storage"
)

const (
	// Version is the format of the JSON sink's file.
	Version     = 1
	pushTimeout = 30 * time.Second
)

// Labels tell one series of a metric from another.
type Labels map[string]string

// With returns a copy with other labels laid over.
func (l Labels) With(over map[string]string) Labels {
	merged := make(Labels, len(l)+len(over))
	maps.Copy(merged, l)
	maps.Copy(merged, over)
	return merged
}

// Metric is one measurement.
type Metric struct {
	Name   string  `json:"name"`
	Labels Labels  `json:"labels"`
	Value  float64 `json:"value"`
}

// LabelsOf are the labels that every metric of a target, a model or a job has.
func LabelsOf(s *snapshot.Snapshot, category, kind, name string, phase jobspec.Phase) Labels {
	return Labels{
		"category": category, "kind": kind, "name": name, "phase": string(phase),
		"namespace": cmp.Or(s.Project.Settings.String("namespace"), "default"), "project": s.Project.Name,
	}
}

// Runtime is the wall time, in milliseconds, of a target or a job in one phase.
func Runtime(labels Labels, seconds float64) Metric {
	return Metric{labels["category"] + "_runtime", labels, seconds * 1000}
}

// Records is the number of rows that a target wrote.
func Records(labels Labels, rows int64) Metric {
	return Metric{"target_records", labels, float64(rows)}
}

// ForHistory gives metrics as the local history keeps them.
func ForHistory(all []Metric) []history.Metric {
	kept := make([]history.Metric, len(all))
	for i, metric := range all {
		labels, _ := json.Marshal(metric.Labels) // A map of strings always encodes.
		kept[i] = history.Metric{Name: metric.Name, Labels: string(labels), Value: metric.Value}
	}
	return kept
}

// Publish sends metrics to every sink, whichever fail. The console sink's lines go to tell.
func Publish(ctx context.Context, s *snapshot.Snapshot, all []Metric, tell func(line string)) (err error) {
	sinks := s.Project.Settings.Get("metrics")
	if settings, isMap := sinks.(data.Map); isMap && settings.Get("sinks") != nil {
		sinks = settings.Get("sinks")
	}
	for _, written := range data.List(sinks) {
		expanded, failure := jobspec.Setting(s.Project, written)
		sink, isMap := expanded.(data.Map)
		if !isMap {
			sink = sink.With("kind", expanded)
		}
		if failure == nil {
			failure = publish(ctx, s, sink, all, tell)
		}
		if failure != nil {
			err = errors.Join(err, engine.Redact(fmt.Errorf("publishing metrics: %w", failure), sink))
		}
	}
	return err
}

func publish(ctx context.Context, s *snapshot.Snapshot, sink data.Map, all []Metric, tell func(string)) error {
	kind, file, url := strings.ToLower(sink.String("kind")), cmp.Or(sink.String("file"), sink.String("path")), sink.String("url")
	labels := Labels{}
	for _, entry := range sink.Map("labels") {
		labels[entry.Key] = data.String(entry.Value)
	}
	if kind == "prometheus" && url != "" {
		return pushTo(ctx, url, labels.With(Labels{"job": cmp.Or(labels["job"], s.Project.Name)}), all)
	}
	labelled := make([]Metric, len(all))
	for i, metric := range all {
		labelled[i] = Metric{metric.Name, labels.With(metric.Labels), metric.Value}
	}
	path := engine.Options{Root: s.Root}.Resolve(file)
	switch {
	case kind == "none", kind == "history":
	case kind == "console":
		for _, metric := range ForHistory(labelled) {
			tell(fmt.Sprintf("%s %s %s", metric.Name, metric.Labels, data.String(metric.Value)))
		}
	case kind == "json" && file != "":
		content, err := json.MarshalIndent(map[string]any{"version": Version, "metrics": labelled}, "", "  ")
		if err != nil {
			return err
		}
		return storage.Local{}.Write(ctx, path, bytes.NewReader(content))
	case kind == "prometheus" && file != "":
		return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), prometheus.WriteToTextfile(path, gatherer(labelled, nil)))
	default:
		return fmt.Errorf("a sink is console, json with 'file', or prometheus with 'file' or 'url', and this one is '%s'", kind)
	}
	return nil
}

// pushTo replaces the metrics of a group at a push gateway. The gateway itself adds the group's labels.
func pushTo(ctx context.Context, url string, group Labels, all []Metric) error {
	pusher := push.New(url, group["job"]).Client(&http.Client{Timeout: pushTimeout}).Gatherer(gatherer(all, group))
	for name, value := range group {
		if name != "job" {
			pusher.Grouping(plainName(name), value)
		}
	}
	return pusher.PushContext(ctx)
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]`)

func plainName(name string) string {
	if name == "" || name[0] >= '0' && name[0] <= '9' {
		name = "_" + name
	}
	return notInName.ReplaceAllString(name, "_")
}

// gatherer makes gauges. Prometheus holds one value for a series, so the last one wins.
func gatherer(all []Metric, without Labels) prometheus.Gatherer {
	families, series := map[string]*model.MetricFamily{}, map[string]*model.Gauge{}
	for _, metric := range all {
		name, labels := plainName(metric.Name), Labels{}
		for label, value := range metric.Labels {
			if _, dropped := without[label]; !dropped {
				labels[plainName(label)] = value
			}
		}
		key := fmt.Sprintf("%s%q", name, labels)
		if series[key] == nil {
			if families[name] == nil {
				families[name] = &model.MetricFamily{Name: &name, Type: model.MetricType_GAUGE.Enum()}
			}
			entry := &model.Metric{Gauge: &model.Gauge{}}
			for _, label := range slices.Sorted(maps.Keys(labels)) {
				entry.Label = append(entry.Label, &model.LabelPair{Name: &label, Value: new(labels[label])})
			}
			series[key], families[name].Metric = entry.Gauge, append(families[name].Metric, entry)
		}
		series[key].Value = &metric.Value
	}
	return prometheus.GathererFunc(func() (sorted []*model.MetricFamily, _ error) {
		for _, name := range slices.Sorted(maps.Keys(families)) {
			sorted = append(sorted, families[name])
		}
		return sorted, nil
	})
}
