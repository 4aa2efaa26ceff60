// Package seeded fixes the seed of the property tests that import it, so that every run tries the
// same cases. To explore others, pass -rapid.seed=0 and a large -rapid.checks.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // it defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
