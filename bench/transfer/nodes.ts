import { resolve } from 'node:path'
import { clientsFor } from '../../electron/cli/client.ts'
import { Sandbox } from '../../electron/cli/testing/processes.ts'
import type { Api } from '../../shared/api/contract.ts'

/** A real `shelfmate serve` process. */
export interface Node {
  readonly api: Api
  readonly pid: number | undefined
  readonly profileDir: string
  /** Runs the command on its profile, as a user would. */
  call<Result>(...args: string[]): Promise<Result>
  stop(): Promise<unknown>
}

export type Serve = (name: string) => Promise<Node>

/** `work` starts nodes by name, and all are stopped and deleted afterwards. A full path names a profile that stays. */
export async function withNodes<Result>(work: (serve: Serve) => Promise<Result>): Promise<Result> {
  const box = new Sandbox()
  const serve: Serve = async (name) => {
    const profile = box.profile(name)
    const { child, stop } = await profile.serve()
    const profileDir = resolve(box.dir, name)
    return { api: clientsFor(profileDir).api, pid: child.pid, profileDir, call: profile.json, stop }
  }
  try {
    return await work(serve)
  } finally {
    await box.close()
  }
}

/** Nodes in one circle. */
export async function circle<const Names extends string[]>(
  serve: Serve,
  ...names: Names
): Promise<{ [Index in keyof Names]: Node }> {
  const nodes = await Promise.all(names.map(serve))
  for (const node of nodes.slice(1))
    await node.api.circles.join(await (nodes[0] as Node).api.circles.invite({}))
  return nodes as { [Index in keyof Names]: Node }
}
