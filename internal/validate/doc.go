// Package validate has only tests: those that hold Gantry against other simulators.
package validate
