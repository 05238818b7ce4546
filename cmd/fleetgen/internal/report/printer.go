// Package report prints findings and results as text, JSON, Markdown or GitHub annotations.
package report

import (
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/fatih/color"
)

// Format is how results are printed. It is a command-line flag value.
type Format string

// Markdown differs from Text only where a command has something to put in a pull request.
const (
	Text     Format = "text"
	JSON     Format = "json"
	GitHub   Format = "github"
	Markdown Format = "markdown"
)

// Formats lists every format's name.
func Formats() []string {
	return []string{string(Text), string(JSON), string(GitHub), string(Markdown)}
}

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (f *Format) Type() string { return "format" }

// Set parses the flag.
func (f *Format) Set(value string) error {
	if !slices.Contains(Formats(), value) {
		return errors.New("use text, json, github or markdown")
	}
	*f = Format(value)
	return nil
}

// Printer writes one command's result.
type Printer struct {
	Out    io.Writer
	Format Format
	Colour bool
	// Root is the path from the git root to the folder that findings' files are
	// relative to. GitHub wants annotation paths from the git root.
	Root string
}

func (p Printer) paint(text string, attributes ...color.Attribute) string {
	if !p.Colour {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (p Printer) write(text string) error {
	_, err := io.WriteString(p.Out, text)
	return err
}

func (p Printer) json(value any) error {
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// orEmpty makes JSON print [] and not null.
func orEmpty[S ~[]E, E any](s S) S {
	if s == nil {
		return S{}
	}
	return s
}
