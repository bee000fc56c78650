package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/agora/agora/internal/store"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("agora %s (schema %d, %s %s/%s)\n", version(), store.SchemaVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}

// version is the tag or commit that the go command stamped.
func version() string {
	build, _ := debug.ReadBuildInfo() // present in every module build
	return build.Main.Version
}
