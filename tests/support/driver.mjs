// Lets a test run a slash command as the web UI would. SDK prompts do not run commands.
import { createServer } from 'node:net'
import { createInterface } from 'node:readline'

export const name = 'test-driver'
export const inject = ['agents', 'commands']

export function apply(ctx, config) {
  async function run({ session, line }) {
    const agent = ctx.agents.get(session)
    const { result } = await ctx.commands.execute(agent, line, [], new AbortController().signal)
    await agent.whenIdle()
    return result
  }
  const server = createServer(connection => createInterface(connection).on('line', async request => {
    const reply = await run(JSON.parse(request)).catch(error => ({ kind: 'thrown', text: error.stack }))
    connection.end(JSON.stringify(reply) + '\n')
  }))
  ctx.effect(() => { server.listen(config.socket); return () => server.close() })
}
