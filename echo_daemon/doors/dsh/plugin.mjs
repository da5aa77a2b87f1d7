// echo-daemon's plugin for DeepSeek Harness. It only forwards: what it registers and what it says come from
// manifest.json, which `echod setup` writes. Nothing here may throw into DSH, where that would cost the user a prompt.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'

export const name = 'echo-daemon'
export const inject = ['tools', 'commands', 'llm']

const MANIFEST = new URL('manifest.json', import.meta.url)
const TURN_MS = 150
const HELLO_MS = 3000
const SLOW_MS = 600_000
const TURN_CHARACTERS = 20_000

class Refusal extends Error {}

const warn = (what, error) => console.error(`echo-daemon: ${what}: ${error?.message ?? error}`)

function attempt(what, action) {
  try { return action() } catch (error) { warn(what, error) }
}

function daemonClient({ socket, start }) {
  let startedAt = 0

  const exchange = (method, params, ms) => new Promise((resolve, reject) => {
    if (statSync(socket).uid !== process.getuid()) throw new Error('the socket is another user’s')
    let received = ''
    const connection = connect(socket).setEncoding('utf8')
    const timer = setTimeout(() => connection.destroy(new Error('no answer in time')), ms)
    connection.on('error', reject).on('close', () => { clearTimeout(timer); reject(new Error('closed')) })
    connection.on('data', chunk => {
      received += chunk
      if (chunk.endsWith('\n')) { resolve(received); connection.destroy() }
    })
    connection.write(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) + '\n')
  }).then(JSON.parse)

  function launch() {
    if (Date.now() - startedAt < 10_000) return
    startedAt = Date.now()
    const [program, ...args] = start.command
    spawn(program, args, { env: { ...process.env, ...start.env }, stdio: 'ignore', detached: true })
      .on('error', error => warn('cannot start the daemon', error)).unref()
  }

  return async function call(method, params, ms) {
    for (const deadline = Date.now() + ms; ; await sleep(25)) {
      try {
        const { result, error } = await exchange(method, params, deadline - Date.now())
        if (error) throw new Refusal(error.message)
        return result
      } catch (error) {
        // Once the manifest is gone we have been uninstalled, and a new daemon would rebuild what was just purged.
        if (!start || !['ENOENT', 'ECONNREFUSED'].includes(error.code) || !existsSync(MANIFEST)) throw error
        launch()
        if (Date.now() + 25 >= deadline) throw error
      }
    }
  }
}

export function apply(ctx) {
  const manifest = attempt('run `echod setup` again', () => JSON.parse(readFileSync(MANIFEST, 'utf8')))
  if (!manifest) return
  const call = daemonClient(manifest)
  // The one chosen in DSH's settings, or else the system's.
  const language = () => {
    const chosen = attempt('language', () => ctx.get('settings')?.describe?.().find(({ ns }) => ns === 'locale')?.value?.preference)
    return /^zh/i.test(chosen ?? Intl.DateTimeFormat().resolvedOptions().locale) ? 'zh' : 'en'
  }
  const explain = error => error instanceof Refusal ? error.message : manifest.unavailable[language()]
  const message = ({ kind, text, marks }) => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind, marks } })

  const asker = ({ session }) => ({
    caller: { sessionId: session.id, cwd: ctx.get('workingDirectory')?.get?.(session) ?? session.header.cwd },
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  })

  // What we have put before the model and compaction has not removed, or that waits for its next request.
  const seen = (agent, entering = []) =>
    [...agent.session.deriveMessages(), ...agent.inbox?.nextStep ?? [], ...entering]
      .flatMap(({ source }) => source?.kind?.startsWith('echo-') ? source.marks ?? [] : [])

  async function migrate({ options: { provider, model } }) {
    for (let task; (task = (await call('migration_claim', { pid: process.pid }, SLOW_MS)).task);) {
      const outcome = { id: task.id, reply: '' }
      try {
        const messages = [message({ kind: 'echo-migration', text: task.prompt, marks: [] })]
        for await (const chunk of ctx.llm.stream({ provider, model, system: task.system, messages })) {
          if (chunk.type === 'text-delta') outcome.reply += chunk.text
          if (chunk.type === 'finish' && chunk.reason?.failure) outcome.error = chunk.reason.failure.message
        }
      } catch (error) {
        outcome.error = String(error?.message ?? error)
      }
      await call('migration_finish', outcome, SLOW_MS).catch(error => {
        if (!(error instanceof Refusal)) throw error // a refusal means that this job was cancelled; others may wait
      })
    }
  }
  // One at a time: the daemon takes a second claim from this process to mean that the first job was dropped.
  let migrating = null
  const migrateInBackground = agent => {
    migrating ??= migrate(agent).catch(error => warn('migration', error)).finally(() => { migrating = null })
  }

  for (const { name, description, parameters, seconds } of manifest.tools) {
    attempt(`the tool ${name} was not added; \`echod doctor\` names a plugin that has it`, () => ctx.tools.register({
      name, description, parameters,
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      async execute(args, { agent }) {
        try {
          return (await call('dsh_tool', { name, arguments: args, ...(agent && asker(agent)) }, seconds * 1000)).text
        } catch (error) {
          if (error instanceof Refusal) throw error // DSH shows it to the model as an error result
          return manifest.unavailable.en
        }
      },
    }))
  }

  for (const { name, description, hint } of manifest.commands) {
    attempt(`/${name} was not added; \`echod doctor\` names a plugin that has it`, () => ctx.commands.register({
      name, description: description[language()], input: { hint },
      async handler({ agent, rawInput }) {
        try {
          await call('hello', {}, HELLO_MS) // a command may take minutes, but a hung daemon must not
          const next = await call('dsh_command', { name, input: rawInput, seen: seen(agent), language: language(), ...asker(agent) }, SLOW_MS)
          if (next.inject) agent.inject(message(next.inject))
          if (next.followUp) agent.followup(message(next.followUp))
          if (next.migrate) migrateInBackground(agent)
          return { kind: 'success', text: next.text }
        } catch (error) {
          return { kind: 'error', text: explain(error) }
        }
      },
    }))
  }

  ctx.on('agent/pre-step', async ({ agent }, proceed) => {
    const step = await proceed()
    try {
      const messages = (step.messages ?? []).filter(({ source }) => source.kind === 'user').map(({ source, content }) => {
        const text = content.map(block => block.text ?? '').join('\n')
        const half = TURN_CHARACTERS / 2
        return { source, text: text.length > TURN_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text }
      })
      if (!messages.length) return step
      const next = await call('dsh_turn', { messages, origin: agent.session.header.origin, seen: seen(agent, step.messages) }, TURN_MS)
      if (next.migrate) migrateInBackground(agent)
      return next.inject ? { ...step, messages: [...step.messages, message(next.inject)] } : step
    } catch {
      return step
    }
  })

  if (manifest.start) call('hello', {}, 0).catch(() => {}) // so that it is up by the first message
}
