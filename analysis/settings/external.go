package settings

import (
	"strings"

	"runnel/analysis/data"
)

// External is where and how a model is written to files. Location and the values of Options may be templates.
type External struct {
	// Location is "" for the usual place.
	Location string
	// Options are those of COPY, with their keys in lower case.
	Options data.Map
	// ReadOptions are the arguments of the function that reads the files, by their format.
	ReadOptions map[string]data.Map
}

func (r *reader) readExternal() {
	r.External = &External{Location: r.config.String("location"), ReadOptions: map[string]data.Map{}}
	options, isMap := r.config.Get("options").(data.Map)
	if !isMap && r.config.Get("options") != nil {
		r.wrong(Invalid, "options", "it must map the options of COPY to their values")
	}
	for _, option := range options {
		r.External.Options = r.External.Options.With(strings.ToLower(option.Key), option.Value)
	}
	for _, key := range []string{"format", "delimiter"} {
		if value := r.config.String(key); value != "" {
			r.External.Options = r.External.Options.With(key, value)
		}
	}
	for _, format := range []string{"csv", "json", "parquet"} {
		r.External.ReadOptions[format] = r.config.Map.Map(format + "_read_options")
	}
}
