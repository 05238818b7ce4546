package simulate

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// demand is the content of a demand file, or what Prometheus has recorded.
type demand struct {
	file string
	// curves are in the order of their first rows.
	curves     []*curve
	start, end time.Time
	times      timeStyle
	// usesDefaultZone is true if some time named no zone.
	usesDefaultZone bool
	// unrecorded names the fleets for which Prometheus has nothing.
	unrecorded []string
}

// curve is the demand for one fleet in one region. Its points are sorted by time.
type curve struct {
	region, fleet string
	// line is the line of its first row in the file.
	line int
	history
}

// history is what is known of one fleet's demand in one region.
type history struct {
	points []point
	// measuredBoot and measuredMatch are from Prometheus, or zero.
	measuredBoot, measuredMatch time.Duration
	// doubt says why the true demand may have been higher than the points show, or is "".
	doubt string
}

type point struct {
	// at is in seconds since the epoch.
	at    int64
	value float64
	line  int
}

// row is one line of the file, with its cells in the order of columns.
type row struct {
	line                        int
	time, region, fleet, demand string
}

// badValue is a cell or an argument that cannot be read, or that could mean two things.
type badValue struct{ message, remedy string }

func (b badValue) Error() string { return b.message }

func remedyOf(err error) string {
	bad, _ := errors.AsType[badValue](err)
	return bad.remedy
}

// mostRowErrors is how many bad rows are reported. A file with more has the same mistake throughout.
const mostRowErrors = 5

func columns() []string { return []string{"time", "region", "fleet", "demand"} }

func readDemand(options Options, limitMiB int64) (*demand, diag.Findings, error) {
	path := options.DemandFile
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(path) {
		file, err = os.Open(filepath.Join(options.Dir, path))
	}
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limitMiB<<20+1))
	if err != nil {
		return nil, nil, err
	}
	name := filepath.ToSlash(path)
	if int64(len(data)) > limitMiB<<20 {
		what := fmt.Sprintf("the file is larger than %d MiB", limitMiB)
		return nil, diag.Findings{(&diag.LimitError{File: name, What: what, Flag: "--max-input"}).Finding()}, nil
	}
	d, findings := parseDemand(name, data, options.Zone)
	return d, findings, nil
}

func parseDemand(name string, data []byte, zone *time.Location) (*demand, diag.Findings) {
	d := &demand{file: name}
	rows, findings := d.readRows(tree.Text(data))
	d.times = timeStyleOf(rows, zone)
	numbers := numberStyleOf(rows)
	curves := map[[2]string]*curve{}
	for _, r := range rows {
		at, hasZone, timeErr := d.times.parse(r.time)
		value, numberErr := numbers.parse(r.demand)
		if err := cmp.Or(timeErr, numberErr); err != nil {
			findings = append(findings, d.mistake(r.line, err.Error(), remedyOf(err)))
			if len(findings) == mostRowErrors {
				break
			}
			continue
		}
		d.usesDefaultZone = d.usesDefaultZone || !hasZone
		key := [2]string{strings.ToLower(r.region), strings.ToLower(r.fleet)}
		if curves[key] == nil {
			curves[key] = &curve{region: key[0], fleet: key[1], line: r.line}
			d.curves = append(d.curves, curves[key])
		}
		curves[key].points = append(curves[key].points, point{at.Unix(), value, r.line})
	}
	if len(findings) == 0 {
		findings = d.sortCurves()
	}
	return d, findings
}

func (d *demand) mistake(line int, message, remedy string) diag.Finding {
	return ruleDemand.At(diag.Pos{File: d.file, Line: line, Column: 1}, "", message).WithRemedy(remedy)
}

// readRows reads the table below its header. Whatever stands above the header, such as a title, is skipped.
func (d *demand) readRows(text []byte) ([]row, diag.Findings) {
	line := 0
	for header := range bytes.Lines(text) {
		line++
		text = text[len(header):]
		for _, separator := range ",;\t|" {
			names, _ := newReader(header, separator).Read() // A line that is not CSV is not the header.
			if places := placesOf(names); places != nil {
				return d.readBelow(line, newReader(text, separator), places, len(names))
			}
		}
	}
	return nil, diag.Findings{d.mistake(1, "no line names the columns time, region, fleet and demand",
		"start with the line: time,region,fleet,demand; each row then gives one fleet of one region at one time")}
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// placesOf returns the index of each column in a header, or nil if the line is not one.
func placesOf(names []string) []int {
	var places []int
	for _, column := range columns() {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), column) })
		if i < 0 {
			return nil
		}
		places = append(places, i)
	}
	return places
}

func (d *demand) readBelow(headerLine int, reader *csv.Reader, places []int, width int) ([]row, diag.Findings) {
	var rows []row
	reader.Comment = '#'
	for {
		cells, err := reader.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, diag.Findings{d.mistake(headerLine+bad.StartLine, bad.Err.Error(), "close or remove the quotes")}
		} else if err != nil {
			break
		}
		line, _ := reader.FieldPos(0)
		line += headerLine
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > width {
			return nil, diag.Findings{d.mistake(line, "the row has more cells than the header",
				"write numbers with no comma, or put them in quotes")}
		}
		if len(cells) == 0 || placesOf(cells) != nil { // Files that were joined repeat the header.
			continue
		}
		for i, place := range places {
			if place >= len(cells) || cells[place] == "" {
				return nil, diag.Findings{d.mistake(line, "the row has no "+columns()[i], "fill it in, or delete the row")}
			}
		}
		rows = append(rows, row{line, cells[places[0]], cells[places[1]], cells[places[2]], cells[places[3]]})
	}
	if len(rows) == 0 {
		return nil, diag.Findings{d.mistake(headerLine, "there are no rows below the header", "")}
	}
	return rows, nil
}

// sortCurves puts each curve in order of time, and finds the span of the whole file.
func (d *demand) sortCurves() diag.Findings {
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, c := range d.curves {
		slices.SortStableFunc(c.points, func(a, b point) int { return cmp.Compare(a.at, b.at) })
		c.points = slices.CompactFunc(c.points, func(a, b point) bool { return a.at == b.at && a.value == b.value })
		for i, p := range c.points[1:] {
			if before := c.points[i]; before.at == p.at {
				return diag.Findings{d.mistake(p.line, fmt.Sprintf("line %d gives another demand for the same time", before.line),
					"keep one of them; for a sudden jump, put the second row one second later")}
			}
		}
		if len(c.points) == 1 {
			return diag.Findings{d.mistake(c.line, fmt.Sprintf("%s in %s has demand at only one time", c.fleet, c.region),
				"add a row with a later time: demand runs in a straight line between rows")}
		}
		first, last = min(first, c.points[0].at), max(last, c.points[len(c.points)-1].at)
	}
	d.start, d.end = time.Unix(first, 0).UTC(), time.Unix(last, 0).UTC()
	if d.end.Sub(d.start) > longestSpan {
		return diag.Findings{pastLimit(d.file, fmt.Sprintf("the demand runs from %s to %s, which is over 92 days",
			d.start.Format(time.DateOnly), d.end.Format(time.DateOnly)))}
	}
	return nil
}
