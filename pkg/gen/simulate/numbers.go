package simulate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// numberStyle is the decimal mark of a file: ".", ",", or "" where no number in it shows which.
type numberStyle string

var (
	// twoReadings matches a number such as 1.200, which is about one in some countries and over a thousand in others.
	twoReadings = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// plainNumber matches a number once its decimal mark is a point and its other mark is a comma.
	plainNumber = regexp.MustCompile(`^\+?(\d+|\d{1,3}(,\d{3})+)?(\.\d*)?([eE][+-]?\d+)?$`)
)

// numberStyleOf finds the first number that can be read in only one way, and returns its decimal mark.
func numberStyleOf(rows []row) numberStyle {
	for _, r := range rows {
		last := strings.LastIndexAny(r.demand, ".,")
		if last < 0 || twoReadings.MatchString(r.demand) {
			continue
		}
		if mark := r.demand[last : last+1]; strings.Count(r.demand, mark) == 1 {
			return numberStyle(mark)
		}
	}
	return ""
}

func (mark numberStyle) parse(text string) (float64, error) {
	if mark == "" && twoReadings.MatchString(text) {
		return 0, badValue{fmt.Sprintf("%s could be thousands or a decimal fraction", text),
			"save the numbers without a thousands separator"}
	}
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), r == '\'', r == '’': // These only ever group digits.
			return -1
		case mark == "," && r == ',':
			return '.'
		case mark == "," && r == '.':
			return ','
		}
		return r
	}, text)
	value, err := strconv.ParseFloat(strings.ReplaceAll(plain, ",", ""), 64)
	switch {
	case err != nil || !plainNumber.MatchString(plain):
		return 0, badValue{fmt.Sprintf("the demand %q is not a number of 0 or more", text),
			`write a plain number, with no unit; in Grafana, turn "Formatted data" off`}
	case value > largestDemand:
		return 0, badValue{fmt.Sprintf("the demand %s is over the limit of %d", text, largestDemand),
			"demand is what is wanted at once in one region, and not a running total"}
	}
	return value, nil
}
