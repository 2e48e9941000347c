// Command corpus reports how well Runnel understands the projects in a folder.
//
//	corpus [flags] FOLDER [PROJECT...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
)

var (
	listFile   = flag.String("list", "", "a JSON list of the projects with their settings and dbt's counts (default: every project under the folder)")
	show       = flag.String("show", "", "also list diagnostics: a severity, a code, \"all\", or \"unresolved\" for those models")
	most       = flag.Int("most", 30, "the most lines that -show prints for a project, and -diff for a kind of finding")
	showSQL    = flag.String("sql", "", "print the SQL that is analysed for the model of this name")
	anyDialect = flag.Bool("any", false, "ignore the list's dialects, and use each project's own profile or none")
	profileUse = flag.String("profile", "with", "check each project \"with\" its profile, \"without\" any, or \"both\" ways")
	cpuProfile = flag.String("cpuprofile", "", "write a CPU profile to this file")
	memProfile = flag.String("memprofile", "", "write a heap profile to this file, while the last project is loaded")
)

// modes replace the report. Each is chosen by a flag of its own, and says whether it was.
var modes []func(projects []listed) (chosen bool, err error)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(arguments []string) error {
	if len(arguments) == 0 {
		return errors.New("usage: corpus [flags] FOLDER [PROJECT...]")
	}
	if *statementsIn != "" {
		return parseStatements(arguments[0])
	}
	projects, err := findProjects(arguments[0], arguments[1:])
	if err != nil {
		return err
	}
	if *cpuProfile != "" {
		file, err := os.Create(*cpuProfile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return fmt.Errorf("profiling: %w", err)
		}
		defer pprof.StopCPUProfile()
	}
	for _, mode := range modes {
		if chosen, err := mode(projects); chosen {
			return err
		}
	}
	return report(projects)
}

func profileHeap(loaded any) error {
	if *memProfile == "" {
		return nil
	}
	defer runtime.KeepAlive(loaded)
	runtime.GC()
	file, err := os.Create(*memProfile)
	if err != nil {
		return err
	}
	return errors.Join(pprof.WriteHeapProfile(file), file.Close())
}
