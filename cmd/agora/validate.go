package main

type validateCommands struct{}
