"""The real DSH, with every remote feature patched off and a scripted model on loopback."""

import json
import os
import threading
import uuid
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from deepseek_harness import DeepSeekHarness

from support.home import Client

REMOTE_FEATURES = """session-log-deepseek plugin-package-inventory-deepseek session-telemetry-otel deepseek-account
llm-deepseek-account llm-pi-ai tool-web web-search-deepseek web-deepseek-api web-fetch-http""".split()


class _Messages(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def _body(self):
        if "content-length" in self.headers:
            return self.rfile.read(int(self.headers["content-length"]))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def do_POST(self):
        reply = self.server.reply_to(json.loads(self._body()))
        if isinstance(reply, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
        else:
            block = {"type": "tool_use", "id": f"call_{uuid.uuid4().hex[:24]}", "name": reply[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(reply[1])}
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        usage = {"input_tokens": 10, "output_tokens": 1}
        stop = {"stop_reason": "end_turn" if isinstance(reply, str) else "tool_use"}
        for kind, fields in (
            ("message_start", {"message": {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "usage": usage}}),
            ("content_block_start", {"index": 0, "content_block": block}),
            ("content_block_delta", {"index": 0, "delta": delta}),
            ("content_block_stop", {"index": 0}),
            ("message_delta", {"delta": stop, "usage": usage}),
            ("message_stop", {}),
        ):
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())


class Model(ThreadingHTTPServer):
    """`turns` answers the agent, each a text or (tool, arguments). `aside` answers requests that offer no tools."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Messages)
        self.turns, self.aside, self.requests, self.asides = [], "Summary.", [], []

    def reply_to(self, request):
        if not request.get("tools") or "compact" in json.dumps(request["messages"][-1]).lower():
            self.asides.append(request)
            return self.aside
        self.requests.append(request)
        return self.turns.pop(0) if self.turns else "Noted."


class Dsh:
    def __init__(self, harness, model, driver):
        self.harness, self.model, self._driver = harness, model, driver

    def prompt(self, session, text):
        """Returns what the model was last sent."""
        self.harness.run(text, session_id=session)
        return self.sent()

    def sent(self):
        return json.dumps(self.model.requests[-1]["messages"], ensure_ascii=False)

    def use(self, session, tool, /, prompt="Go on.", **arguments):
        """Have the model call a tool. Returns the result that it is sent."""
        self.model.turns.append((tool, arguments))
        self.prompt(session, prompt)
        blocks = [
            block
            for message in self.model.requests[-1]["messages"]
            for block in message["content"]
            if isinstance(block, dict)
        ]
        content = [block for block in blocks if block["type"] == "tool_result"][-1]["content"]
        return content if isinstance(content, str) else "".join(part["text"] for part in content)

    def command(self, session, line):
        """In a session that has had a prompt. Returns {kind, text} once the agent is idle again."""
        with closing(Client(self._driver)) as driver:
            return driver.send(json.dumps({"session": session, "line": line}).encode())


@contextmanager
def real_dsh(home, *plugins, **env):
    workspace, driver, patch = home.path / "project", home.path / "driver.sock", home.path / "test.patch.yml"
    workspace.mkdir(exist_ok=True)
    driver.unlink(missing_ok=True)
    entry = {
        "id": "test-driver",
        "name": str(Path(__file__).with_name("driver.mjs")),
        "config": {"socket": str(driver)},
    }
    patch.write_text(
        json.dumps([*({"id": id, "disabled": True} for id in REMOTE_FEATURES), {"insert": [entry, *plugins]}])
    )
    with Model() as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            with DeepSeekHarness(
                dsh_home=str(home.path),
                cwd=str(workspace),
                provider="deepseek-official",
                model="deepseek-flash",
                base_url=f"http://127.0.0.1:{model.server_port}",
                api_key="dummy",
                env={"HOME": home.env["HOME"], "PATH": os.defpath, "DSH_TELEMETRY_DISABLED": "1", **env},
                patches=(str(patch),),
            ) as harness:
                yield Dsh(harness, model, driver)
        finally:
            model.shutdown()
