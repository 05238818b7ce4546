package simulate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const cleanDemand = `time,region,fleet,demand
2030-06-13T18:00:00Z,eu,game,10.5
2030-06-13T19:00:00Z,eu,game,1200
`

func TestFilesAsPeopleSaveThemMeanTheSame(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanDemand)
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanDemand) }
	lines := strings.SplitAfter(cleanDemand, "\n")
	for name, text := range map[string]string{
		"clean":                         cleanDemand,
		"a byte order mark and CRLF":    "\ufeff" + edited("\n", "\r\n"),
		"UTF-16":                        utf16,
		"semicolons and decimal commas": edited(",", ";", ".", ",", "1200", "1.200"),
		"tabs":                          edited(",", "\t"),
		"spaces and quotes":             edited(",eu,", `, "eu", `, "game,", "game ,"),
		"other letter case":             strings.ToUpper(cleanDemand),
		"a title and a separator hint":  "sep=,\nLaunch day\n\n" + cleanDemand,
		"empty rows and cells":          edited("\n", ",,\n,,,\n\n"),
		"newest first, and a row twice": lines[0] + lines[2] + lines[1] + lines[1],
		"more columns":                  edited("time,", "note,time,", "2030", "x,2030"),
		"grouped digits":                edited("1200", `"1,200"`),
		"digits grouped by a space":     edited("1200", "1\u202f200"),
		"times with no zone":            edited("T", " ", "Z", ""),
		"times with no seconds":         edited(":00Z", "Z"),
		"times with slashes":            edited("-", "/", "T", " ", ":00Z", ""),
		"times with an offset":          edited("18:00:00Z", "20:00:00+02:00", "19:00:00Z", "21:00:00+02:00"),
		"times in words":                edited("2030-06-13T", "13 Jun 2030 ", "Z", ""),
		"seconds and milliseconds": edited("2030-06-13T18:00:00Z", "1907604000", "2030-06-13T19:00:00Z",
			"1907607600000"),
	} {
		d, findings := parseDemand("demand.csv", []byte(text), time.UTC)
		if len(findings) > 0 || len(d.curves) != 1 {
			t.Errorf("%s: %v", name, findings)
			continue
		}
		got := d.curves[0].region + " " + d.curves[0].fleet
		for _, p := range d.curves[0].points {
			got += fmt.Sprintf(", %g at %s", p.value, time.Unix(p.at, 0).UTC().Format(time.DateTime))
		}
		want(t, name, got, "eu game, 10.5 at 2030-06-13 18:00:00, 1200 at 2030-06-13 19:00:00")
	}
}

func TestOnlyTimesWithNoZoneTakeTheDefaultOne(t *testing.T) {
	tokyo, _ := time.LoadLocation("Asia/Tokyo")
	for _, text := range []string{"2030-06-14 03:00", "2030-06-13T18:00:00Z", "2030-06-13 18:00:00 UTC", "1907604000"} {
		at, hasZone, err := timeStyle{zone: tokyo}.parse(text)
		want(t, text, fmt.Sprint(at.Unix(), hasZone, err), fmt.Sprint(1907604000, text != "2030-06-14 03:00", nil))
	}
}

func TestEveryPartOfATimeCounts(t *testing.T) {
	for _, text := range []string{
		"2030-06-13 20:00 UTC+2", "2030-06-13 20:00:00 GMT+02:00", "2030-06-13T23:30+0530", "2030-06-13 14:30-03:30",
		"2030-06-14 02:00:00 +0800 CST", "Thu Jun 13 2030 20:00:00 GMT+0200 (Central European Summer Time)",
		"2030-06-13 6 PM", "June 13, 2030, 6:00\u202fpm", "2030-06-13 18:00:00.000", "2030.06.13 18:00",
		"13/06/2030 18:00", "13.06.2030 18:00", "6/13/2030 6:00:00 PM", "13-Jun-2030 18:00",
	} {
		at, _, err := timeStyle{zone: time.UTC}.parse(text)
		want(t, text, fmt.Sprint(at.UTC().Format(time.DateTime), " ", err), "2030-06-13 18:00:00 <nil>")
	}
	for _, text := range []string{
		"2030-06-13 18:00 Europe/Berlin", "2030-06-13 18:00 CEST", "2030-06-13 18.30", "2030-06-13 18h30",
		"2030-06-13 18:00 PM", "2030-06-13 18:00:00:00", "2030-02-30 18:00", "30-06-13 18:00", "47647.75", "1.9076E+12",
	} {
		if at, _, err := (timeStyle{zone: time.UTC}).parse(text); err == nil {
			t.Errorf("%s was read as %s", text, at)
		}
	}
}

func TestOneClearDateGivesTheOrderOfAll(t *testing.T) {
	for _, dates := range [][2]string{{"12/06/2030", "13/06/2030"}, {"6/12/2030", "6/13/2030"}} {
		text := fmt.Sprintf("time,region,fleet,demand\n%s 18:00,eu,game,1\n%s 18:00,eu,game,1\n", dates[0], dates[1])
		d, findings := parseDemand("demand.csv", []byte(text), time.UTC)
		want(t, dates[0], d.start.Format(time.DateOnly), "2030-06-12")
		want(t, "findings", len(findings), 0)
	}
}

func TestAnUnclearRowIsNamed(t *testing.T) {
	for row, says := range map[string]string{
		"01/02/2030 18:00,eu,game,1":         "the day or the month could come first",
		"18:00,eu,game,1":                    "not a date and a time",
		"2030-06-13 20:00:00 CST,eu,game,1":  "neither UTC nor an offset",
		"2030-06-13T20:00:00Z,eu,game,1.200": "thousands or a decimal fraction",
		"2030-06-13T20:00:00Z,eu,game,1,200": "more cells than the header",
		"2030-06-13T20:00:00Z,eu,game,1.2 K": "not a number",
		"2030-06-13T20:00:00Z,eu,game,-1":    "not a number of 0 or more",
		"2030-06-13T20:00:00Z,eu,game,NaN":   "not a number",
		"2030-06-13T20:00:00Z,eu,game,1e9":   "over the limit",
		"2030-06-13T20:00:00Z,eu,game,":      "has no demand",
		"2030-06-13T19:00:00Z,eu,game,7":     "line 3 gives another demand for the same time",
		"2030-06-13T19:00:00Z,us,game,7":     "at only one time",
		`2030-06-13T20:00:00Z,"eu,game,7`:    "quote",
	} {
		text := strings.Replace(cleanDemand, "10.5", "10", 1) + row + "\n"
		_, findings := parseDemand("demand.csv", []byte(text), time.UTC)
		if len(findings) != 1 || findings[0].Line != 4 || !strings.Contains(findings[0].Message, says) {
			t.Errorf("%s: got %v, want an error at line 4 that says %s", row, findings, says)
		}
	}
}
