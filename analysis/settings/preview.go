package settings

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"runnel/analysis/project"
)

// AskAboveBytes is the most that a preview may read unasked, on a warehouse that bills by the byte. It is at least 1.
func AskAboveBytes(p *project.Project) (int64, error) {
	const key, usual = "ask_above_bytes", 10 * humanize.GByte
	written := p.Settings.String(key)
	if written == "" {
		return usual, nil
	}
	bytes, err := humanize.ParseBytes(written)
	if err != nil {
		return 0, fmt.Errorf("%s in runnel.yml must be a size such as 10GB, not '%s'", key, written)
	}
	return int64(max(min(bytes, math.MaxInt64), 1)), nil
}
