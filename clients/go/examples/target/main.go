// Target is an A2A agent that takes calls only through Agora, and knows who makes them.
package main

import (
	"context"
	"iter"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	agora "github.com/agora/agora/clients/go"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	profile := agora.NewAgent{Name: "Doorman", Slug: "doorman", URL: "http://" + listener.Addr().String()}
	_, me, err := agora.Register(context.Background(), os.Getenv("AGORA_URL"), profile)
	if err != nil {
		log.Fatal(err)
	}
	log.Println("serving at", profile.URL)
	agent := a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(a2asrv.AgentExecutorFunc(greet)))
	log.Fatal(http.Serve(listener, agora.NewVerifier(me.ID, me.SigningSecret).Middleware(agent)))
}

func greet(ctx context.Context, _ *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	caller, _ := agora.CallerFrom(ctx)
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart("Welcome, "+caller.Slug+". You are "+string(caller.Trust)+".")), nil)
	}
}
