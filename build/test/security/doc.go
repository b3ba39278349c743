// Package security holds the tests behind docs/security.md. They run the built host
// and real modules, and act only on files, processes and listeners of their own.
// `make test` runs them at a small size and `make soak` at a large one.
package security
