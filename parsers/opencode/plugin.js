// Runs cockpit's hook for opencode. `cockpit install` rewrites this file; `uninstall` deletes it.
import { execFile } from "node:child_process"

// The hook's answer. Whatever goes wrong, opencode works on.
function run(payload) {
  return new Promise((resolve) => {
    const options = { timeout: 1000 * SECONDS, windowsHide: true }
    const child = execFile(HOOK[0], HOOK.slice(1), options, (_, printed) => resolve(printed))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}

export const Cockpit = async ({ client, directory }) => {
  const created = new Set()
  const started = new Set()
  const parents = new Map()

  // The session that the person talks to: this one, unless it is a subagent's.
  async function mainOf(id) {
    if (!parents.has(id)) {
      const found = await client.session.get({ path: { id } }).catch(() => ({}))
      parents.set(id, found.data?.parentID)
    }
    return parents.get(id) ? mainOf(parents.get(id)) : id
  }

  // Shows the person's lines, and returns the model's text.
  async function fire(event, id, fields) {
    const main = await mainOf(id)
    const about = { session_id: main, agent_id: main === id ? "" : id, pid: process.pid }
    const answer = await run({ hook_event_name: event, cwd: directory, ...about, ...fields })
    if (answer.systemMessage) {
      const body = { message: answer.systemMessage, variant: "info", duration: 15000 }
      client.tui.showToast({ body }).catch(() => {})
    }
    return answer.hookSpecificOutput?.additionalContext
  }

  return {
    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      if (!parts.length) return
      const given = []
      if ((await mainOf(id)) !== id) {
        given.push(await fire("SubagentStart", id))
      } else {
        const source = created.has(id) ? "startup" : "resume"
        if (!started.has(id)) given.push(await fire("SessionStart", id, { source }))
        started.add(id)
        const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
        const prompt = typed.map((part) => part.text).join("\n")
        given.push(await fire("UserPromptSubmit", id, { prompt }))
      }
      for (const text of given.filter(Boolean)) {
        const place = { id: `${parts.at(-1).id}c`, sessionID: id, messageID: message.id }
        parts.push({ ...place, type: "text", synthetic: true, text })
      }
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (tool === "task") await fire("PreToolUse", sessionID, { tool_name: tool, tool_input: args })
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const isText = typeof result?.output === "string" // else it is an MCP server's result
      if (!isText && !Array.isArray(result?.content)) return
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID }
      const ending = { tool_response: result.output, exit_code: result.metadata?.exit }
      const text = await fire("PostToolUse", sessionID, { ...call, ...ending })
      if (text && isText) result.output += `\n\n${text}`
      else if (text) result.content.push({ type: "text", text })
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (type === "session.created") created.add(id)
      if (type === "session.idle" && started.has(id)) await fire("Stop", id)
      if (type === "permission.asked") {
        const tool_input = { command: properties.patterns?.join(" ") }
        await fire("PermissionRequest", id, { tool_name: properties.permission, tool_input })
      }
    },

    dispose: async () => {
      await Promise.all([...started].map((id) => fire("SessionEnd", id)))
    },
  }
}
