"""A scripted model on loopback. It speaks the Messages, Responses and Chat Completions APIs."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

TOKENS = 60_000  # what every request is said to hold
LAST_WORDS = "The script has ended."
_SHELLS = {"Bash": "command", "exec_command": "cmd", "run_shell_command": "command"}
_SHELLS["bash"] = "command"


class Model(ThreadingHTTPServer):
    """Each request that offers a shell gets the next of `steps`, and then the last words.

    A step is a command, a tool's name with its arguments, a function to run first, or None to
    end a turn.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps, self.requests = [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request):
        offered = [tool.get("function", tool).get("name") for tool in request.get("tools", [])]
        if not (shell := next((name for name in offered if name in _SHELLS), None)):
            return None, "A title"
        self.requests.append(request)
        while self.steps and callable(self.steps[0]):
            self.steps.pop(0)()
        step = self.steps.pop(0) if self.steps else None
        if isinstance(step, str):
            described = {} if shell == "exec_command" else {"description": "Run it"}
            step = shell, {_SHELLS[shell]: step, **described}
        return step and (f"call_{uuid4().hex[:12]}", step[0], json.dumps(step[1])), LAST_WORDS

    @property
    def heard(self):
        """All the text of the latest request."""
        return "\n".join(_texts(self.requests[-1]))


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


def _messages(request, call, text):
    usage = {"input_tokens": TOKENS, "output_tokens": 0}
    about = {"id": f"msg_{uuid4().hex}", "role": "assistant", "model": request["model"]}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    if call:
        block = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": call[2]}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    message = about | {"type": "message", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def _responses(request, call, text):
    about = {"id": f"resp_{uuid4().hex}"}
    item = {"type": "message", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": text}]
    if call:
        item = {"type": "function_call", "call_id": call[0], "name": call[1], "arguments": call[2]}
    usage = {"input_tokens": TOKENS, "output_tokens": 0, "total_tokens": TOKENS}
    yield {"type": "response.created", "response": about}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": about | {"usage": usage}}


def _completions(request, call, text):
    about = {"id": uuid4().hex, "object": "chat.completion.chunk", "model": request["model"]}
    delta = {"content": text}
    if call:
        function = {"name": call[1], "arguments": call[2]}
        delta = {
            "tool_calls": [{"index": 0, "id": call[0], "type": "function", "function": function}]
        }
    usage = {"prompt_tokens": TOKENS, "completion_tokens": 1, "total_tokens": TOKENS + 1}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    yield about | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield about | {"choices": [ending], "usage": usage}


_APIS = {"messages": _messages, "responses": _responses, "completions": _completions}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not (api := _APIS.get(self.path.partition("?")[0].rpartition("/")[2])):
            self.send_error(404)
            return
        request = json.loads(body)
        events = list(api(request, *self.server.next_call(request)))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n" if api is _completions else b"")

    def log_message(self, *_):
        pass
