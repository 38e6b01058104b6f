// Package core is the science of hopsweep, as a library with no sockets, files or clock.
//
// Start with package trial, which runs the trials of one point, and package stats, which turns their
// tally into rates. Package sweep expands grids, says when to stop and searches for a capacity or a
// tolerance; theory predicts results, and inspect describes one network. Under those, pattern draws
// patterns, rule and learn set weights, recall runs the dynamics, and kernel holds the vector routines.
package core
