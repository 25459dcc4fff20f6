// Package portable runs ccdial's main commands on any system. Unlike the scenarios of its parent,
// its own need no shell and no terminal, so they also run on Windows, under Wine and under qemu.
//
// CCDIAL_PROGRAM names a binary to use in place of a fresh build, and CCDIAL_EMULATOR a program
// that runs it.
package portable
