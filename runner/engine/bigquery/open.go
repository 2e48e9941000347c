package bigquery

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"
	api "google.golang.org/api/bigquery/v2"
	"google.golang.org/api/option"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
)

// requestLimit bounds one HTTP request. A long query is many short ones.
const requestLimit = 2 * time.Minute

// Open gets a token for the target. BigQuery has no connections, so it is first reached by the first query.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	c, err := newClient(ctx, target, options)
	if errors.Is(err, engine.ErrLeftToDbt) {
		return nil, err
	} else if err != nil {
		return nil, engine.CantConnect(ctx, traits.Dialect.Title, err)
	}
	return engine.NewWarehouse(ctx, sql.OpenDB(connection{c}), warehouse{client: c}, traits, target, options)
}

func newClient(ctx context.Context, target project.Target, options engine.Options) (*client, error) {
	profile := target.Connection
	if target.Database == "" {
		return nil, errors.New("the profile names no 'project'")
	}
	c := &client{project: cmp.Or(profile.String("execution_project"), target.Database), location: profile.String("location"), guard: options.Scan}
	if err := c.readLimits(profile); err != nil {
		return nil, err
	}
	if ctx.Value(oauth2.HTTPClient) == nil {
		ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Timeout: requestLimit})
	}
	user, err := logIn(ctx, profile, options)
	if err != nil {
		return nil, err
	}
	if _, err := user.tokens.Token(); err != nil {
		return nil, err
	}
	endpoint := strings.TrimSuffix(cmp.Or(profile.String("api_endpoint"), "https://bigquery.googleapis.com"), "/") + "/bigquery/v2/"
	// With a client of ours, the library looks for no credentials of its own.
	c.service, err = api.NewService(ctx, option.WithHTTPClient(user.client(ctx)), option.WithEndpoint(endpoint), option.WithLogger(slog.New(slog.DiscardHandler)))
	return c, err
}

// readLimits fails for a limit that is no number, which must not pass for no limit.
func (c *client) readLimits(profile data.Map) (err error) {
	number := func(usual int64, keys ...string) int64 {
		for _, key := range keys {
			if written := profile.String(key); written != "" {
				given, notNumber := strconv.ParseInt(written, 10, 64)
				if notNumber != nil || given < 0 {
					err = fmt.Errorf("'%s' must be a whole number, not %s", key, written)
				}
				return given
			}
		}
		return usual
	}
	c.maximumBytes, c.jobRetries = number(0, "maximum_bytes_billed"), number(1, "job_retries", "retries")
	c.jobLimit = time.Duration(number(0, "job_execution_timeout_seconds", "timeout_seconds")) * time.Second
	c.priority, c.reservation = strings.ToUpper(profile.String("priority")), profile.String("reservation")
	return err
}

// client sends requests as the user.
func (l login) client(ctx context.Context) *http.Client {
	client := oauth2.NewClient(ctx, l.tokens)
	if l.quotaProject != "" {
		client.Transport = chargedTo{l.quotaProject, client.Transport}
	}
	return client
}

// chargedTo names the project whose quota a request counts against.
type chargedTo struct {
	project string
	next    http.RoundTripper
}

func (c chargedTo) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("X-Goog-User-Project", c.project)
	return c.next.RoundTrip(request)
}
