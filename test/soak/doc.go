// Package soak drives icode through seeded faults, cancels and kills, and checks that no work
// is lost or repeated, that sessions go on, and that nothing is left behind. It reads
// /proc, so it is for Linux. Its tests are in cmd/icode, beside the wiring.
package soak
