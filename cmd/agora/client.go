package main

import "github.com/agora/agora/internal/cli"

type clientCommands struct{ cli.Commands }
