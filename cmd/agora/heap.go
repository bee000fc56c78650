package main

// The collector runs whenever the heap has doubled, which for a small one is many times a second.
// heapFloor counts as heap but is never touched, so it spaces the runs out and takes no memory itself.
var heapFloor []byte //nolint:unused // it only has to stay reachable

func init() { heapFloor = make([]byte, 32<<20) }
