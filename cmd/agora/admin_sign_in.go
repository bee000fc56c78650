package main

type signInCommands struct{}
