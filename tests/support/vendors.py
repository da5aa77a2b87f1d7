"""Small exports in each vendor's layout. Every conversation also has an abandoned branch and a reply."""

TIME = 1_750_000_000
STAMP = "2025-06-15T15:06:40Z"


def chatgpt(id, *prompts, **fields):
    def node(parent, role, text, **metadata):
        content = {"content_type": "text", "parts": [text]}
        message = {"author": {"role": role}, "create_time": TIME + len(nodes), "content": content, "metadata": metadata}
        return {"parent": parent, "message": message}

    nodes = {"root": {"parent": None, "message": None}}
    nodes["edited"] = node("root", "user", "abandoned")
    nodes["last"] = node("root", "user", "hidden", is_visually_hidden_from_conversation=True)
    last = "last"
    for turn, text in enumerate(prompts):
        nodes[f"q{turn}"] = node(last, "user", text)
        nodes[last := f"a{turn}"] = node(f"q{turn}", "assistant", "a reply")
    return {"id": id, "title": "A title", "create_time": TIME, "current_node": last, "mapping": nodes, **fields}


def claude(id, *prompts):
    def message(uuid, parent, sender, text):
        content = [{"type": "injected_prompt_block", "prompt": "injected"}, {"type": "text", "text": text}]
        fields = {"sender": sender, "text": "flat", "content": content, "created_at": STAMP}
        return {"uuid": uuid, "parent_message_uuid": parent, **fields}

    messages, last = [message("edited", "root", "human", "abandoned")], "root"
    for turn, text in enumerate(prompts):
        messages += (
            message(f"q{turn}", last, "human", text),
            message(last := f"a{turn}", f"q{turn}", "assistant", "a reply"),
        )
    return {"uuid": id, "created_at": STAMP, "chat_messages": messages}


def _deepseek_messages(prompts):
    turns = [
        ("REQUEST", "abandoned"),
        *(turn for text in prompts for turn in (("REQUEST", text), ("RESPONSE", "a reply"))),
    ]
    for number, (kind, text) in enumerate(turns, 1):
        fragments = [{"type": "FILE"}, {"type": kind, "content": text}]
        yield {
            "id": number,
            "parent_id": number - 1 if number > 2 else None,
            "inserted_at": STAMP,
            "fragments": fragments,
        }


def deepseek(id, *prompts):
    return {"id": id, "current_message_id": None, "inserted_at": STAMP, "messages": list(_deepseek_messages(prompts))}


def old_deepseek(id, *prompts):
    nodes = {str(m["id"]): {"parent": str(m["parent_id"] or "root"), "message": m} for m in _deepseek_messages(prompts)}
    return {"id": id, "inserted_at": STAMP, "mapping": {"root": {"parent": None, "message": None}, **nodes}}


def gemini(title, product="Gemini Apps", **fields):
    return {"header": product, "title": title, "time": STAMP, "products": [product], **fields}
