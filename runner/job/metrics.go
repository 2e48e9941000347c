package job

import (
	"cmp"
	"fmt"
	"time"

	spec "runnel/analysis/jobspec"
	y "runnel/analysis/yamldoc"
	"runnel/runner/metrics"
)

// measure adds a phase's metrics to the report, as the job's own block picks and labels them.
func (l *lifecycle) measure(phase spec.Phase, results []*Result, took time.Duration) {
	var all []metrics.Metric
	for _, result := range results {
		all = append(all, result.measured...)
	}
	all = append(all, metrics.Runtime(metrics.LabelsOf(l.snapshot, "job", "job", l.job.Node.Name, phase), took.Seconds()))
	variables := l.job.Variables(l.arguments)
	labelsIn := func(block *y.Node) metrics.Labels {
		labels := metrics.Labels{}
		for name, value := range block.Get("labels").Entries {
			text, err := variables.Text(value.Text)
			if labels[name.Text] = text; err != nil {
				l.notice(fmt.Sprintf("warning: the label '%s': %v", name.Text, err))
			}
		}
		return labels
	}
	shared, picks := labelsIn(l.job.Metrics), l.job.Metrics.Get("metrics").Items()
	if picks == nil {
		picks = []*y.Node{nil}
	}
	for _, pick := range picks {
		names, err := spec.Pattern(cmp.Or(pick.Get("selector").Get("name").String(), ".*"))
		wanted, added := labelsIn(pick.Get("selector")), shared.With(labelsIn(pick))
		for _, metric := range all {
			if err == nil && names.MatchString(metric.Name) && hasLabels(metric.Labels, wanted) {
				metric.Name, metric.Labels = cmp.Or(pick.Get("name").String(), metric.Name), metric.Labels.With(added)
				l.report.Metrics = append(l.report.Metrics, metric)
			}
		}
	}
}

func hasLabels(own, wanted map[string]string) bool {
	for name, value := range wanted {
		if found, has := own[name]; !has || found != value {
			return false
		}
	}
	return true
}
