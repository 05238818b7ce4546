package load

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"cuelang.org/go/cue/errors"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	bracesRemedy = "CUE ignores indentation: put { and } around the fields that belong together"
	equalsRemedy = "write : in place of ="
	listRemedy   = "write a list as [first, second], with { and } around each item that has fields"
)

// syntaxFinding reports a file's first syntax error. Most of the others follow from it.
func syntaxFinding(file manifest.File, err error) diag.Finding {
	pos, first := diag.Pos{File: file.Path, Line: 1, Column: 1}, errors.Errors(err)[0]
	message := describe(first)
	if positions := errors.Positions(first); len(positions) > 0 {
		pos.Line, pos.Column = positions[0].Line(), positions[0].Column()
	} else if m := regexp.MustCompile(`(?s)^[^:]*:(\d+):(?:\d+:)? (.*)`).FindStringSubmatch(message); m != nil {
		pos.Line, _ = strconv.Atoi(m[1])
		message = m[2]
	}
	line := lineOf(file.Data, pos.Line)
	near, remedy := line+lineOf(file.Data, pos.Line+1), ""
	switch {
	case strings.ContainsRune(near, '\u00a0'):
		remedy = "replace the no-break space, which copying from a web page can leave, with a plain one"
	case !isCUE(file.Path) && strings.ContainsRune(near, '\t'):
		remedy = "indent YAML with spaces, not tabs"
	case strings.Contains(message, "illegal character U+201"):
		remedy = `replace the typographic quotes with plain ones: "`
	case strings.Contains(message, "missing ','") || strings.Contains(message, "expected label or ':'"):
		remedy = `look for an unclosed bracket, or for missing quotes: "eu-west" and "500m" need them`
	}
	if isCUE(file.Path) {
		remedy = cmp.Or(otherLanguageRemedy(line), remedy)
		// After "replicas = 3", CUE reads on and finds the mistake on the next line.
		if before := lineOf(file.Data, pos.Line-1); otherLanguageRemedy(before) == equalsRemedy {
			pos.Line, pos.Column = pos.Line-1, strings.IndexByte(before, '=')+1
			message, remedy = "= does not set a field", equalsRemedy
		}
	}
	return ruleSyntax.At(pos, "", message).WithRemedy(remedy)
}

// otherLanguageRemedy recognises a line of CUE that is written as in YAML, HCL or a template, and otherwise returns "".
func otherLanguageRemedy(line string) string {
	code := regexp.MustCompile(`"(\\.|[^"\\])*"`).ReplaceAllString(line, `""`)
	code = regexp.MustCompile(`//.*|@\w+\(.*\)`).ReplaceAllString(code, "") // comments and attributes
	for _, habit := range []struct{ pattern, remedy string }{
		{`(^|\s)#+(\s|$|\w+ +\w)|^\s*#[a-z]\w*\s*$|/\*`, "a comment in CUE starts with // and runs to the end of the line"},
		{`^\s*- `, listRemedy},
		{`^---`, "remove this line: CUE has no document separator"},
		{`\{\{-? *[.$]`, `CUE has no templates: refer to a field by its name, or write "\(name)" inside a string`},
		{`(^|[{,:])\s*([a-z]\w*|"")\s*=\s*[^=~\s]`, equalsRemedy},
	} {
		if regexp.MustCompile(habit.pattern).MatchString(code) {
			return habit.remedy
		}
	}
	return ""
}

func lineOf(data []byte, number int) string {
	lines := strings.Split(string(tree.Text(data)), "\n")
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

// describe returns an error's own text, without its path.
func describe(err errors.Error) string {
	format, args := err.Msg()
	text := fmt.Sprintf(format, args...)
	if cause := errors.Unwrap(err); cause != nil {
		inner := cause.Error()
		if e, ok := cause.(errors.Error); ok { //nolint:errorlint // one level at a time
			inner = describe(e)
		}
		text = strings.TrimPrefix(text+": "+inner, ": ")
	}
	return text
}
