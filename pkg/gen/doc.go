// Package gen opens a project and runs its pipeline: it loads the input, builds the output, and brings out/ up to
// date. Each command that does more than that has a package of its own below this one.
package gen
