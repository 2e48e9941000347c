package bigquery

// Google's own search for credentials ends by asking a metadata server, so it is never started. Every token here comes
// from the profile, or from a file that the profile or gcloud wrote.

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/impersonate"
	"google.golang.org/api/option"

	"runnel/analysis/data"
	"runnel/analysis/text"
	"runnel/runner/engine"
)

// login is who the user is, and the project whose quota the requests count against.
type login struct {
	tokens       oauth2.TokenSource
	quotaProject string
}

// scopesOf are dbt's, unless the profile lists its own. Tables over spreadsheets need Drive's.
func scopesOf(profile data.Map) (scopes []string) {
	for _, scope := range data.List(profile.Get("scopes")) {
		scopes = append(scopes, data.String(scope))
	}
	if len(scopes) == 0 {
		for name := range strings.FieldsSeq("bigquery cloud-platform drive userinfo.email") {
			scopes = append(scopes, "https://www.googleapis.com/auth/"+name)
		}
	}
	return scopes
}

func logIn(ctx context.Context, profile data.Map, options engine.Options) (login, error) {
	user, err := ownLogin(ctx, profile, options)
	if principal := profile.String("impersonate_service_account"); err == nil && principal != "" {
		config := impersonate.CredentialsConfig{TargetPrincipal: principal, Scopes: scopesOf(profile)}
		tokens, err := impersonate.CredentialsTokenSource(ctx, config, option.WithHTTPClient(user.client(ctx)))
		return login{tokens, profile.String("quota_project")}, err
	}
	user.quotaProject = cmp.Or(profile.String("quota_project"), user.quotaProject)
	return user, err
}

func ownLogin(ctx context.Context, profile data.Map, options engine.Options) (login, error) {
	var content []byte
	var err error
	switch method := profile.String("method"); method {
	case "oauth-secrets":
		return login{tokens: secretTokens(ctx, profile)}, nil
	case "oauth":
		content, err = os.ReadFile(gcloudLoginFile())
		if errors.Is(err, fs.ErrNotExist) {
			return login{}, engine.LeaveToDbt("Runnel found no login of gcloud's; `gcloud auth application-default login` makes one")
		}
	case "service-account":
		content, err = os.ReadFile(options.Resolve(profile.String("keyfile")))
	case "service-account-json":
		content, err = inlineKey(profile)
	default:
		return login{}, engine.LeaveToDbt("Runnel can't log in to BigQuery with the method '%s'", method)
	}
	if err != nil {
		return login{}, err
	}
	key, err := text.Decode(content)
	if err != nil {
		return login{}, fmt.Errorf("reading the credentials: %w", err)
	}
	return fileLogin(ctx, []byte(key), scopesOf(profile))
}

// secretTokens prefers the refresh token, since nothing says whether the other has expired.
func secretTokens(ctx context.Context, profile data.Map) oauth2.TokenSource {
	refresh := profile.String("refresh_token")
	if refresh == "" {
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: profile.String("token")})
	}
	client := oauth2.Config{
		ClientID: profile.String("client_id"), ClientSecret: profile.String("client_secret"),
		Endpoint: oauth2.Endpoint{TokenURL: cmp.Or(profile.String("token_uri"), google.Endpoint.TokenURL), AuthStyle: oauth2.AuthStyleInParams},
	}
	return client.TokenSource(ctx, &oauth2.Token{RefreshToken: refresh})
}

func gcloudLoginFile() string {
	home, _ := os.UserHomeDir()
	folder := filepath.Join(home, ".config", "gcloud")
	if runtime.GOOS == "windows" {
		folder = filepath.Join(os.Getenv("APPDATA"), "gcloud")
	}
	usual := filepath.Join(cmp.Or(os.Getenv("CLOUDSDK_CONFIG"), folder), "application_default_credentials.json")
	return cmp.Or(os.Getenv("GOOGLE_APPLICATION_CREDENTIALS"), usual)
}

// inlineKey is the key file that a profile holds: as a mapping, whose line breaks a variable may have left escaped, or in base64.
func inlineKey(profile data.Map) ([]byte, error) {
	if key := profile.Map("keyfile_json"); key != nil {
		return json.Marshal(slices.Clone(key).With("private_key", strings.ReplaceAll(key.String("private_key"), `\n`, "\n")))
	}
	return base64.StdEncoding.DecodeString(profile.String("keyfile_json"))
}

// credentialsFile is the part of one that says what it is.
type credentialsFile struct {
	Type         google.CredentialsType `json:"type"`
	QuotaProject string                 `json:"quota_project_id"`
	Source       *credentialsFile       `json:"source_credentials"`
}

// selfContained are the types that need only Google's token servers. An external account may ask a metadata server, or run a program.
var selfContained = []google.CredentialsType{
	google.ServiceAccount, google.AuthorizedUser, google.ImpersonatedServiceAccount, google.ExternalAccountAuthorizedUser,
}

func fileLogin(ctx context.Context, content []byte, scopes []string) (login, error) {
	var file credentialsFile
	if json.Unmarshal(content, &file) != nil {
		return login{}, errors.New("the file of credentials is not the JSON that Google writes")
	}
	for part := &file; part != nil; part = part.Source {
		if !slices.Contains(selfContained, part.Type) {
			return login{}, engine.LeaveToDbt("Runnel can't log in to BigQuery with credentials of the type '%s'", part.Type)
		}
	}
	credentials, err := google.CredentialsFromJSONWithType(ctx, content, file.Type, scopes...)
	if err != nil {
		return login{}, fmt.Errorf("reading the credentials: %w", err)
	}
	return login{credentials.TokenSource, file.QuotaProject}, nil
}
