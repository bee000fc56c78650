package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agora/agora/internal/validate"
)

type validateCommands struct {
	Validate validateCommand `cmd:"" help:"Check saved HTTP traffic against the contract."`
}

type validateCommand struct {
	Files   []string          `arg:"" name:"file" help:"Raw HTTP, a .http file or a HAR. - reads standard input."`
	JSON    bool              `help:"Print the report as JSON."`
	Verbose bool              `short:"v" help:"List the valid requests too."`
	Host    []string          `placeholder:"HOST" help:"Check only the requests to this host. May be repeated."`
	Var     map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"Give a .http file's {{NAME}} its value. May be repeated."`
}

func (validateCommand) Help() string {
	return "Needs no server or database, and prints no credentials. " +
		"Exits 0 if all is valid, 1 if something is not, and 2 if a file cannot be read."
}

type validatedFile struct {
	Name  string `json:"file"`
	Error string `json:"error,omitzero"`
	validate.Report
}

// validation is the report on all files.
type validation struct {
	Valid      bool            `json:"valid"`
	Checked    int             `json:"checked"`
	Invalid    int             `json:"invalid"`
	Skipped    int             `json:"skipped"`
	Unreadable int             `json:"unreadable"`
	Files      []validatedFile `json:"files"`
}

func (c *validateCommand) Run(ctx context.Context, program *kong.Context) error {
	context.AfterFunc(ctx, func() { program.Exit(130) }) // a read from a terminal cannot be cancelled
	var all validation
	for _, name := range c.Files {
		all.add(c.check(name))
	}
	all.Valid = all.Invalid+all.Unreadable == 0
	out := bufio.NewWriter(os.Stdout)
	if c.JSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(all) // Flush returns a failure to write
	} else {
		all.print(out, c.Verbose)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	switch {
	case all.Unreadable > 0:
		program.Exit(2)
	case all.Invalid > 0:
		program.Exit(1)
	}
	return nil
}

func (c *validateCommand) check(name string) validatedFile {
	report, err := c.read(name)
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return validatedFile{Name: validate.Printable(name), Error: validate.Printable(err.Error()), Results: []validate.Result{}}
	}
	report.Results = append([]validate.Result{}, report.Results...)
	return validatedFile{Name: validate.Printable(name), Report: report}
}

func (c *validateCommand) read(name string) (validate.Report, error) {
	options := validate.Options{Hosts: c.Host, Variables: c.Var}
	if folder, err := os.OpenRoot(filepath.Dir(name)); err == nil { // without it, only a file that includes another fails
		defer func() { _ = folder.Close() }()
		options.Includes = folder.FS()
	}
	if name == "-" {
		return validate.Check(os.Stdin, options)
	}
	file, err := os.Open(name)
	if err != nil {
		return validate.Report{}, err
	}
	defer func() { _ = file.Close() }()
	return validate.Check(file, options)
}

func (all *validation) add(file validatedFile) {
	all.Files = append(all.Files, file)
	all.Checked += len(file.Results)
	all.Skipped += file.Skipped
	if file.Error != "" {
		all.Unreadable++
	}
	for _, result := range file.Results {
		if !result.Valid {
			all.Invalid++
		}
	}
}

func (all *validation) print(out io.Writer, verbose bool) {
	for _, file := range all.Files {
		switch {
		case file.Error != "":
			_, _ = fmt.Fprintf(os.Stderr, "%s: cannot be read: %s\n", file.Name, file.Error)
		case len(file.Results) == 0:
			_, _ = fmt.Fprintf(os.Stderr, "%s: warning: none of its requests calls Agora's API\n", file.Name)
		}
		for _, result := range file.Results {
			if verbose || !result.Valid || len(result.Unchecked) > 0 {
				printResult(out, file.Name, result)
			}
		}
	}
	summary := fmt.Sprintf("%d valid, %d invalid, %d skipped", all.Checked-all.Invalid, all.Invalid, all.Skipped)
	if all.Unreadable > 0 {
		summary += fmt.Sprintf("; %d of %d files could not be read", all.Unreadable, len(all.Files))
	}
	_, _ = fmt.Fprintln(out, summary)
}

func printResult(out io.Writer, file string, r validate.Result) {
	place, verdict := fmt.Sprintf("%s:%d", file, r.Line), "valid"
	if r.Entry > 0 {
		place = fmt.Sprintf("%s: entry %d, %s", file, r.Entry, r.Host)
	}
	if !r.Valid {
		verdict = "invalid"
	}
	_, _ = fmt.Fprintf(out, "%s: %s %s (%s): %s\n", place, r.Method, r.Path, cmp.Or(r.Operation, "no operation"), verdict)
	for _, v := range r.Violations {
		where := v.Part + " " + v.In
		if v.Event > 0 {
			where = fmt.Sprintf("event %d", v.Event)
		}
		_, _ = fmt.Fprintf(out, "  %s: %s [%s]\n", strings.TrimSpace(where+" "+v.Pointer), v.Message, v.Rule)
	}
	for _, what := range r.Unchecked {
		_, _ = fmt.Fprintf(out, "  not checked: %s\n", what)
	}
}
