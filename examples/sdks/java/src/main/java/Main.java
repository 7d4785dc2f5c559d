import java.util.Map;
import java.util.stream.Stream;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

public class Main {
  static ApiClient client(String token) {
    var client = new ApiClient();
    client.updateBaseUri(System.getenv("TOOLGATE_URL"));
    return client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));
  }

  public static void main(String[] args) throws Exception {
    var user = client(System.getenv("LOGIN_TOKEN"));
    var agent = client(new ChatSessionsApi(user).openSession(new SessionRequest().locale("en")).getToken());
    var tools = new ToolsApi(agent);
    var models = new ModelsApi(agent);
    var actions = new ActionsApi(user);

    var order = tools.getOrderStatus(new GetOrderStatusInput().orderId("1042"));
    System.out.println("read: " + order.getOutput().getStatus());

    try {
      // Somebody else's order.
      tools.getOrderStatus(new GetOrderStatusInput().orderId("2051"));
    } catch (ApiException refusal) {
      var problem = agent.getObjectMapper().readValue(refusal.getResponseBody(), Problem.class);
      System.out.println("refused: " + problem.getCode());
    }

    var address = new ChangeAddressInputAddress().street("Birch Lane 5").postalCode("02100").city("Espoo");
    var change = new ChangeAddressInput().orderId("1042").address(address);
    var draft = tools.changeAddress(change, "message-1").getPending();
    System.out.println("proposed: " + draft.getPreview().getTitle());
    var cursor = models.readUpdates("openai", null, null).getNext();

    // Show the customer getText(), never the model's own words.
    var checked = models.checkReply(new ReplyRequest().text("Done, I changed the address."));
    System.out.println("claim: " + checked.getClaim());

    // Only the user's own login gets the digest.
    var digest = new Digest().digest(actions.getAction(draft.getActionId()).getDigest());
    System.out.println("confirmed: " + actions.confirmAction(draft.getActionId(), digest).getStatus());

    System.out.println("updates: " + models.readUpdates("openai", cursor, 10).getMessages().size());

    var again = tools.changeAddress(change, "message-1").getChangeAddressResultSucceeded();
    System.out.println("replayed: " + again.getOutput().getDeliverTo());

    var calls = Stream.of("listOrders", "madeUp")
        .map(name -> Map.of("type", "tool_use", "id", name, "name", name, "input", Map.of()))
        .toList();
    var reply = new ModelReply()
        .format(ModelReply.FormatEnum.ANTHROPIC)
        .message(Map.of("role", "assistant", "content", calls));
    var outcomes = models.runCalls(reply, null).getOutcomes();
    System.out.println(
        "outcomes: " + outcomes.get(0).getSucceeded().getStatus() + " " + outcomes.get(1).getRefused().getStatus());
  }
}
