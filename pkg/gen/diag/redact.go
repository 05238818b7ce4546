package diag

import (
	"regexp"
	"strings"
)

var (
	privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(-----END [A-Z ]*-----|\z)`)
	chartKey   = regexp.MustCompile(`(tlsKey: )[^\s|>]+`)
	urlLogin   = regexp.MustCompile(`(https?://)[^/@\s]+@`)
)

// HoldsPrivateKey reports whether text has a private key in PEM form.
func HoldsPrivateKey(text string) bool {
	return strings.Contains(text, "PRIVATE KEY") && privateKey.MatchString(text)
}

// Redact hides the private keys and the logins of URLs in a value that is about to be printed.
func Redact(text string) string {
	text = privateKey.ReplaceAllString(text, "(a private key)")
	return urlLogin.ReplaceAllString(chartKey.ReplaceAllString(text, "${1}…"), "${1}…@")
}
