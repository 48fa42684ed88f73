"""The events to register with each agent, and what each of them means to the hook."""

PROBE = "CockpitProbe"  # sent by `cockpit doctor`, and answered with {"cockpit": VERSION}
TIMEOUT = 10  # seconds that the agent waits; the hook gives up sooner by itself


class Registration:
    def __init__(self, event: str, kind: str, matcher: str = "") -> None:
        self.event = event  # the agent's name for it
        self.kind = kind  # the hook's name for it
        self.matcher = matcher  # a pattern of tool names; empty for all
        self.timeout = TIMEOUT


EVENTS = {
    "claude": (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", "Agent|Task"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("PostToolUseFailure", "call"),
        Registration("SubagentStart", "subagent"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    ),
    "codex": (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", ".*spawn_agent"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("SubagentStart", "subagent"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    ),
    # PreCompress fires before every request, so only the transcript shows a compaction.
    "gemini": (
        Registration("SessionStart", "start"),
        Registration("BeforeAgent", "prompt"),
        Registration("BeforeTool", "brief", "invoke_agent"),
        Registration("Notification", "wait"),
        Registration("AfterTool", "call"),
        Registration("AfterAgent", "stop"),
        Registration("SessionEnd", "end"),
    ),
}
