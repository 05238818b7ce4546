package model

import (
	"cmp"
	"slices"
)

// Arrange moves the items whose keys are listed to the front, in that order.
func Arrange[T any](items []T, first []string, key func(T) string) {
	if len(first) == 0 {
		return
	}
	rank := func(item T) int {
		if i := slices.Index(first, key(item)); i >= 0 {
			return i
		}
		return len(first)
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
}
