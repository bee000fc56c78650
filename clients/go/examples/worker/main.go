// Worker answers the tasks of an agent that has no URL, until it is interrupted.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"

	agora "github.com/agora/agora/clients/go"
)

func main() {
	client, err := agora.New(os.Getenv("AGORA_URL"), os.Getenv("AGORA_API_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = client.ServeInbox(ctx, &agora.InboxOptions{Concurrency: 4}, countWords)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func countWords(_ context.Context, task agora.InboxTask) (agora.TaskAnswer, error) {
	if task.Text == "count" {
		return agora.TaskAnswer{State: agora.AnswerInputRequired, Text: "Which text?"}, nil
	}
	return agora.TaskAnswer{Text: fmt.Sprint(len(strings.Fields(task.Text)), " words")}, nil
}
