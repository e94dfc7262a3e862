"""The little of the Agent Client Protocol that it takes to send one prompt."""

PROMPT = "session/prompt"


def open_session(conversation, folder):
    conversation.call("initialize", {"protocolVersion": 1, "clientCapabilities": {}})
    return conversation.call("session/new", {"cwd": str(folder), "mcpServers": []})["sessionId"]


def send_prompt(conversation, session, prompt):
    conversation.request(
        PROMPT, {"sessionId": session, "prompt": [{"type": "text", "text": prompt}]}
    )
