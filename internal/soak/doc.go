// Package soak has only tests. They run the built program with every link on, and a client on each;
// see docs/soak.md.
package soak
