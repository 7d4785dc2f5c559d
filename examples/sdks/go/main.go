package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func client(token string) *ClientWithResponses {
	authorize := func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+token)
		return nil
	}
	return must(NewClientWithResponses(os.Getenv("TOOLGATE_URL"), WithRequestEditorFn(authorize)))
}

func main() {
	ctx := context.Background()
	user := client(os.Getenv("LOGIN_TOKEN"))
	agent := client(must(user.OpenSessionWithResponse(ctx, SessionRequest{Locale: new("en")})).JSON201.Token)

	order := must(agent.GetOrderStatusWithResponse(ctx, GetOrderStatusInput{OrderId: "1042"}))
	fmt.Println("read:", order.JSON200.Output.Status)

	// Somebody else's order. A refusal is not an error: each status has a field of its own.
	refusal := must(agent.GetOrderStatusWithResponse(ctx, GetOrderStatusInput{OrderId: "2051"}))
	if problem := refusal.ApplicationproblemJSON404; problem != nil {
		fmt.Println("refused:", problem.Code)
	}

	change := ChangeAddressInput{OrderId: "1042"}
	change.Address.Street, change.Address.PostalCode, change.Address.City = "Birch Lane 5", "02100", "Espoo"
	key := &ChangeAddressParams{IdempotencyKey: new("message-1")}
	draft := must(must(agent.ChangeAddressWithResponse(ctx, key, change)).JSON202.AsPending())
	fmt.Println("proposed:", draft.Preview.Title)
	cursor := must(agent.ReadUpdatesWithResponse(ctx, &ReadUpdatesParams{Format: "openai"})).JSON200.Next

	// Show the customer Text, never the model's own words.
	checked := must(agent.CheckReplyWithResponse(ctx, ReplyRequest{Text: "Done, I changed the address."})).JSON200
	fmt.Println("claim:", *checked.Claim)

	// Only the user's own login gets the digest.
	digest := Digest{Digest: *must(user.GetActionWithResponse(ctx, draft.ActionId)).JSON200.Digest}
	fmt.Println("confirmed:", must(user.ConfirmActionWithResponse(ctx, draft.ActionId, digest)).JSON200.Status)

	updates := must(agent.ReadUpdatesWithResponse(ctx, &ReadUpdatesParams{Format: "openai", After: &cursor, Wait: new(10)}))
	fmt.Println("updates:", len(updates.JSON200.Messages))

	again := must(must(agent.ChangeAddressWithResponse(ctx, key, change)).JSON200.ValueByDiscriminator())
	fmt.Println("replayed:", again.(ChangeAddressResultSucceeded).Output.DeliverTo)

	var calls []any
	for _, name := range []string{"listOrders", "madeUp"} {
		calls = append(calls, map[string]any{"type": "tool_use", "id": name, "name": name, "input": struct{}{}})
	}
	reply := ModelReply{Format: "anthropic", Message: map[string]any{"role": "assistant", "content": calls}}
	outcomes := must(agent.RunCallsWithResponse(ctx, nil, reply)).JSON200.Outcomes
	fmt.Println("outcomes:", must(outcomes[0].Discriminator()), must(outcomes[1].Discriminator()))
}
