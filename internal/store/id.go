package store

import (
	"encoding/binary"
	"time"
	"uuid"
)

// A row's id is a UUID of version 7, whose first 48 bits are its time in milliseconds.
const bitsAfterTime = 64 - 48

// TimeOf is when an id was made.
func TimeOf(id uuid.UUID) time.Time {
	return time.UnixMilli(int64(binary.BigEndian.Uint64(id[:]) >> bitsAfterTime)).UTC()
}

// FirstIDAt sorts after every id that was made earlier, and before the others.
func FirstIDAt(at time.Time) (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:], uint64(at.UnixMilli())<<bitsAfterTime)
	return id
}
