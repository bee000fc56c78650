//go:build !linux

package bench

import "errors"

func evict(string) error { return errors.New("a cold start needs Linux") }
