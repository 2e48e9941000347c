package bigquery

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/googleapis/gax-go/v2"
	api "google.golang.org/api/bigquery/v2"
	"google.golang.org/api/googleapi"

	"runnel/runner/engine"
)

const (
	// cancelGrace is how long a cancelled query may take to reach the server and be stopped there.
	cancelGrace = 5 * time.Second
	// maxTries is how often a request is sent while the server says that it is busy.
	maxTries = 7
	// pageRows keeps a page small when only the first rows are wanted.
	pageRows = 10_000
)

// client runs queries as jobs. Its methods are safe from any goroutine.
type client struct {
	service *api.Service
	// project pays for the jobs.
	project, location, priority, reservation string
	maximumBytes, jobRetries                 int64
	jobLimit                                 time.Duration
	guard                                    engine.ScanGuard
	// reached says that the server has accepted the login.
	reached atomic.Bool
}

// query runs a job to its end, and gives the first page of its rows.
func (c *client) query(ctx context.Context, sql string) (*rows, error) {
	// Only a text with a semicolon can be a script, whatever our lexer took the semicolon for.
	if c.guard.AskAbove != 0 || strings.Contains(sql, ";") {
		if err := c.dryRun(ctx, sql); err != nil {
			return nil, err
		}
	}
	for retries := c.jobRetries; ; retries-- {
		job, err := c.insert(ctx, c.newJob(sql))
		var first *api.GetQueryResultsResponse
		if err == nil {
			first, err = c.await(ctx, job.JobReference)
		}
		if err == nil {
			return &rows{ctx: ctx, client: c, job: job.JobReference, fields: first.Schema.Fields, page: first}, nil
		}
		if retries == 0 || !hasReason(err, "jobRateLimitExceeded", "jobBackendError", "jobInternalError", "rateLimitExceeded") {
			return nil, err
		}
	}
}

func (c *client) newJob(sql string) *api.Job {
	return &api.Job{
		// With an id of our own, a request that is sent twice starts one job, and one that is cut short can be cancelled.
		JobReference: &api.JobReference{ProjectId: c.project, Location: c.location, JobId: "runnel_" + uuid.NewString()},
		Configuration: &api.JobConfiguration{
			Labels: map[string]string{"application": "runnel"}, JobTimeoutMs: c.jobLimit.Milliseconds(), Reservation: c.reservation,
			Query: &api.JobConfigurationQuery{Query: sql, UseLegacySql: new(false), Priority: c.priority, MaximumBytesBilled: c.maximumBytes},
		},
	}
}

// dryRun has the server say, for free, what kind of statement this is and how much it would read.
func (c *client) dryRun(ctx context.Context, sql string) error {
	job := c.newJob(sql)
	job.Configuration.DryRun = true
	job, err := c.insert(ctx, job)
	if err != nil {
		return err
	}
	if job.Statistics == nil || job.Statistics.Query == nil || job.Statistics.Query.StatementType != "SELECT" {
		return &engine.Error{Message: engine.ErrReadOnly.Error(), Statement: sql, Class: engine.ErrReadOnly}
	}
	return c.guard.Admit(ctx, job.Statistics.Query.TotalBytesProcessed)
}

// insert starts a job. A request that is under way outlives ctx for a moment, since a job can be cancelled only once it exists.
func (c *client) insert(ctx context.Context, job *api.Job) (*api.Job, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	lingering, release := linger(ctx)
	defer release()
	started, err := send(ctx, c, c.service.Jobs.Insert(c.project, job).Context(lingering).Do)
	if hasReason(err, "duplicate") {
		started, err = job, nil // An earlier try got through.
	}
	switch {
	case ctx.Err() != nil && err == nil && !job.Configuration.DryRun:
		return nil, errors.Join(ctx.Err(), c.cancel(ctx, started.JobReference))
	case err != nil:
		return nil, err
	case started.Status != nil && started.Status.ErrorResult != nil:
		failure := started.Status.ErrorResult
		return nil, &googleapi.Error{Message: failure.Message, Errors: []googleapi.ErrorItem{{Reason: failure.Reason, Message: failure.Message}}}
	}
	return started, nil
}

// linger gives a context that ends cancelGrace after ctx does.
func linger(ctx context.Context) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(cancelGrace, cancel) })
	return lingering, func() { stop(); cancel() }
}

// await asks until the job is complete. The server holds each request for some seconds while it is not.
func (c *client) await(ctx context.Context, job *api.JobReference) (*api.GetQueryResultsResponse, error) {
	pause := gax.Backoff{Initial: 50 * time.Millisecond, Max: time.Second}
	for {
		page, err := c.page(ctx, job, "")
		switch {
		case ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), c.cancel(ctx, job))
		case err != nil:
			return nil, err
		case page.JobComplete && page.Schema == nil:
			return nil, errors.New("BigQuery's answer has no columns")
		case page.JobComplete:
			return page, nil
		}
		_ = gax.Sleep(ctx, pause.Pause()) // The next request sees that ctx has ended.
	}
}

func (c *client) page(ctx context.Context, job *api.JobReference, token string) (*api.GetQueryResultsResponse, error) {
	// Timestamps otherwise come as floats, which lose microseconds.
	call := c.service.Jobs.GetQueryResults(job.ProjectId, job.JobId).MaxResults(pageRows).FormatOptionsUseInt64Timestamp(true)
	if job.Location != "" {
		call.Location(job.Location)
	}
	if token != "" {
		call.PageToken(token)
	}
	return send(ctx, c, call.Context(ctx).Do)
}

func (c *client) cancel(ctx context.Context, job *api.JobReference) error {
	ctx, release := context.WithTimeout(context.WithoutCancel(ctx), cancelGrace)
	defer release()
	call := c.service.Jobs.Cancel(job.ProjectId, job.JobId)
	if job.Location != "" {
		call.Location(job.Location)
	}
	_, err := send(ctx, c, call.Context(ctx).Do)
	return err
}

// send makes a request, and again after a growing pause while the failure may pass.
func send[T any](ctx context.Context, c *client, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	pause := gax.Backoff{Initial: 500 * time.Millisecond, Max: 16 * time.Second}
	for try := 1; ; try++ {
		answer, err := do()
		if !isUnreachable(err) {
			c.reached.Store(true)
		}
		worthRetrying := err != nil && c.reached.Load() && mayPass(err)
		if !worthRetrying || try == maxTries || gax.Sleep(ctx, pause.Pause()) != nil {
			return answer, err
		}
	}
}

// isUnreachable reports whether a request found no server, or one that does not know the user.
func isUnreachable(err error) bool {
	refusal, answered := errors.AsType[*googleapi.Error](err)
	return err != nil && (!answered || refusal.Code == http.StatusUnauthorized)
}

func mayPass(err error) bool {
	if refusal, answered := errors.AsType[*googleapi.Error](err); answered {
		return refusal.Code == http.StatusTooManyRequests || refusal.Code >= http.StatusInternalServerError || hasReason(err, "rateLimitExceeded", "backendError")
	}
	return errors.As(err, new(*url.Error)) || errors.Is(err, io.ErrUnexpectedEOF)
}

func hasReason(err error, reasons ...string) bool {
	refusal, answered := errors.AsType[*googleapi.Error](err)
	return answered && len(refusal.Errors) > 0 && slices.Contains(reasons, refusal.Errors[0].Reason)
}
