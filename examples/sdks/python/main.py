import os

from shop_api import AuthenticatedClient, models
from shop_api.api.actions import confirm_action, get_action
from shop_api.api.chat_sessions import open_session
from shop_api.api.models import check_reply, read_updates, run_calls
from shop_api.api.tools import change_address, get_order_status


def client(token):
    return AuthenticatedClient(os.environ["TOOLGATE_URL"], token, raise_on_unexpected_status=True)


user = client(os.environ["LOGIN_TOKEN"])
agent = client(open_session.sync(client=user, body=models.SessionRequest(locale="en")).token)

order = get_order_status.sync(client=agent, body=models.GetOrderStatusInput(order_id="1042"))
print("read:", order.output.status)

# Somebody else's order. A refusal is returned, not raised.
refusal = get_order_status.sync(client=agent, body=models.GetOrderStatusInput(order_id="2051"))
if isinstance(refusal, models.Problem):
    print("refused:", refusal.code)

address = models.ChangeAddressInputAddress(street="Birch Lane 5", postal_code="02100", city="Espoo")
change = models.ChangeAddressInput(order_id="1042", address=address)
draft = change_address.sync(client=agent, body=change, idempotency_key="message-1")
print("proposed:", draft.preview.title)
cursor = read_updates.sync(client=agent, format_=models.ReadUpdatesFormat.OPENAI).next_

# Show the customer `text`, never the model's own words.
checked = check_reply.sync(client=agent, body=models.ReplyRequest(text="Done, I changed the address."))
print("claim:", checked.claim)

# Only the user's own login gets the digest.
digest = models.Digest(get_action.sync(draft.action_id, client=user).digest)
print("confirmed:", confirm_action.sync(draft.action_id, client=user, body=digest).status)

updates = read_updates.sync(client=agent, format_=models.ReadUpdatesFormat.OPENAI, after=cursor, wait=10)
print("updates:", len(updates.messages))

again = change_address.sync(client=agent, body=change, idempotency_key="message-1")
print("replayed:", again.output.deliver_to)

calls = [{"type": "tool_use", "id": name, "name": name, "input": {}} for name in ("listOrders", "madeUp")]
reply = models.ModelReply(models.ModelReplyFormat.ANTHROPIC, {"role": "assistant", "content": calls})
print("outcomes:", *(outcome.status for outcome in run_calls.sync(client=agent, body=reply).outcomes))
