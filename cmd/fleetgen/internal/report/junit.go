package report

import (
	"encoding/xml"
	"fmt"

	"fleetgen/pkg/gen/verify"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
	Out      string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a run as JUnit XML, with a test case for each step. A fault of
// the manifests is a failure, and one of the environment an error.
func JUnit(r verify.Report) ([]byte, error) {
	suite := junitSuite{
		Name: "fleetgen verify (" + string(r.Backend) + ")", Tests: len(r.Steps),
		Out: bullets("Changed for the test:", r.Changes) + bullets("Not proved:", r.NotProved) +
			Printer{}.findingLines(r.Findings),
	}
	var seconds float64
	for _, step := range r.Steps {
		seconds += step.Seconds
		test := junitCase{Class: step.Scope, Name: step.Name, Time: fmt.Sprintf("%.3f", step.Seconds)}
		if f := step.Failure; f != nil {
			problem := &junitProblem{Type: f.Cause, Message: f.Summary, Text: failureText(f)}
			if f.Fault == verify.Manifests {
				test.Failure = problem
				suite.Failures++
			} else {
				test.Error = problem
				suite.Errors++
			}
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Time = fmt.Sprintf("%.3f", seconds)
	data, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}
