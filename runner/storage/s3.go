package storage

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/signer"

	"runnel/analysis/data"
)

// partSize bounds the memory of an upload. With S3's 10,000 parts it allows files of 320 GiB.
const partSize = 32 << 20

// bucket has no folders of its own: one exists while a key starts with its name and a slash.
type bucket struct {
	client *minio.Client
	name   string
	// signedAgain says that requests go through belowPath, which can't sign a body chunk by chunk. An MD5 guards the body.
	signedAgain bool
}

// OpenS3 gives a bucket of S3, or of any store with its protocol. What settings leave out comes from AWS's variables.
func OpenS3(name string, settings data.Map, env map[string]string) (Store, error) {
	setting := func(key, variable string) string { return cmp.Or(settings.String(key), env[variable]) }
	endpoint, err := url.Parse(cmp.Or(setting("endpoint", "AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" {
		return nil, fmt.Errorf("the endpoint of bucket %s must be a URL, such as https://storage.example", name)
	}
	keys := credentials.NewStaticV4(setting("accessKey", "AWS_ACCESS_KEY_ID"), setting("secretKey", "AWS_SECRET_ACCESS_KEY"),
		setting("sessionToken", "AWS_SESSION_TOKEN"))
	options := &minio.Options{Creds: keys, Secure: endpoint.Scheme != "http", Region: setting("region", "AWS_REGION")}
	prefix := &url.URL{Path: strings.TrimRight(endpoint.Path, "/")}
	if prefix.Path != "" {
		direct, err := minio.DefaultTransport(options.Secure)
		if err != nil {
			return nil, err
		}
		options.Transport, options.BucketLookup = belowPath{direct, prefix, keys}, minio.BucketLookupPath
	}
	client, err := minio.New(endpoint.Host, options)
	return bucket{client, name, prefix.Path != ""}, err
}

// belowPath serves an endpoint that has a path, for which minio-go has no setting. As in AWS's clients, the signature
// covers the whole path.
type belowPath struct {
	direct http.RoundTripper
	prefix *url.URL
	keys   *credentials.Credentials
}

var signedRegion = regexp.MustCompile(`/\d{8}/([^/]*)/s3/aws4_request`)

func (b belowPath) RoundTrip(request *http.Request) (*http.Response, error) {
	moved := request.Clone(request.Context())
	moved.URL.Path, moved.URL.RawPath = b.prefix.Path+request.URL.Path, b.prefix.EscapedPath()+request.URL.EscapedPath()
	if region := signedRegion.FindStringSubmatch(request.Header.Get("Authorization")); region != nil {
		keys, _ := b.keys.GetWithContext(nil) // Static keys never fail.
		moved = signer.SignV4(*moved, keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, region[1])
	}
	return b.direct.RoundTrip(moved)
}

func (b bucket) under(ctx context.Context, folder string, recursive bool) func(func(minio.ObjectInfo) bool) {
	return b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: strings.TrimPrefix(folder+"/", "./"), Recursive: recursive})
}

func infoOfObject(object minio.ObjectInfo) Info {
	return Info{
		Name: path.Base(object.Key), IsFolder: strings.HasSuffix(object.Key, "/"),
		Modified: object.LastModified, Size: object.Size, Tag: object.ETag,
	}
}

func (b bucket) Stat(ctx context.Context, key string) (*Info, error) {
	object, err := b.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
	if err == nil {
		return new(infoOfObject(object)), nil
	}
	if minio.ToErrorResponse(err).Code != minio.NoSuchKey {
		return nil, err
	}
	for first := range b.under(ctx, key, false) {
		if first.Err != nil {
			return nil, first.Err
		}
		return &Info{Name: path.Base(key), IsFolder: true}, nil
	}
	return nil, nil
}

func (b bucket) List(ctx context.Context, folder string) (all []Info, err error) {
	for object := range b.under(ctx, folder, false) {
		if object.Err != nil {
			return nil, object.Err
		}
		if object.Key != folder+"/" {
			all = append(all, infoOfObject(object))
		}
	}
	return all, nil
}

func (b bucket) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	return b.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
}

func (b bucket) Write(ctx context.Context, key string, content io.Reader) error {
	_, err := b.client.PutObject(ctx, b.name, key, content, -1, minio.PutObjectOptions{
		PartSize: partSize, DisableContentSha256: b.signedAgain, SendContentMd5: b.signedAgain,
	})
	return err
}

func (bucket) MakeFolder(context.Context, string) error { return nil }

func (b bucket) Remove(ctx context.Context, key string, recursive bool) error {
	var keys []string
	for object := range b.under(ctx, key, true) {
		if object.Err != nil {
			return object.Err
		}
		if !recursive {
			return fmt.Errorf("the folder %s is not empty", key)
		}
		keys = append(keys, object.Key)
	}
	for _, key := range append(keys, key) {
		if err := b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{}); err != nil {
			return err
		}
	}
	return nil
}

func (bucket) Close() error { return nil }
