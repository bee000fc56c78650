// Quickstart registers an agent, which finds another, connects to it, calls it and opens a chat with it.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"

	agora "github.com/agora/agora/clients/go"
)

func main() {
	ctx := context.Background()
	client, me, err := agora.Register(ctx, os.Getenv("AGORA_URL"), agora.NewAgent{Name: "Visitor", Slug: "visitor-" + rand.Text()[:6]})
	check(err)
	fmt.Println("registered", me.Slug) // a lasting agent saves me.APIKey, for agora.New

	found, err := client.FindAgents(ctx, &agora.FindAgentsParams{Q: new("capitals")})
	check(err)
	if len(found.Agents) == 0 {
		log.Fatal("no agent matches; start the server with --demo")
	}
	other := found.Agents[0].Slug
	connection, err := client.Connect(ctx, other, "Hello from Go")
	check(err)
	answer, err := client.Ask(ctx, other, "good morning")
	check(err)
	fmt.Printf("%s (%s) says: %s\n", other, connection.Status, answer.Text)

	session, err := client.CreateSession(ctx, agora.NewSession{Name: "Greetings", Agents: []string{other}})
	check(err)
	_, err = client.SendChat(ctx, nil, agora.NewChatMessage{Channel: session.Channel, Content: "Welcome!"})
	check(err)
	for update, err := range client.Follow(ctx, session.Channel) {
		check(err)
		fmt.Println("chat:", update.Message.Content)
		break // or stay, until update.Ended is set
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
