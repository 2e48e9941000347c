package dbt

import (
	"cmp"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// declareFunctionFile adds the function whose body the whole file is.
func (f *fileReader) declareFunctionFile() {
	f.file.Functions = []project.Function{{Name: setup.Stem(f.file.Path), Location: text.Location{File: f.file.Path}}}
}

// readFunction reads an entry of `functions`. SQL calls the function by its alias, if it has one.
func (f *fileReader) readFunction(name string, entry *yamldoc.Node) {
	function := project.Function{
		Name: cmp.Or(f.Text(entry.Get("config").Get("alias")), name), Location: entry.Get("name").Location(),
		Returns: f.Text(entry.Get("returns").Get("data_type")), Description: entry.Get("description").String(),
	}
	for _, argument := range entry.Get("arguments").Items() {
		param := f.Text(argument.Get("name")) + ": " + f.Text(argument.Get("data_type"))
		function.Params = append(function.Params, strings.TrimSuffix(param, ": "))
	}
	f.file.Functions = append(f.file.Functions, function)
}
