import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'

const paths = z.array(z.string())
const taskFile = z.object({
  package: z.string(),
  root: z.string(),
  start: z.string(),
  positives: paths,
  negatives: paths,
  relevant: paths,
  budget: z.int().positive(),
})

/** One focused crawl of a folder of pages. Paths are relative to the folder. */
export interface Task extends Omit<z.infer<typeof taskFile>, 'package' | 'root'> {
  readonly name: string
  readonly folder: string
}

function folderOf(debianPackage: string, root: string): string {
  let listed = ''
  try {
    listed = execFileSync('dpkg', ['-L', debianPackage], { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8 })
  } catch (cause) {
    throw new Error(`Install the Debian package ${debianPackage} first.`, { cause })
  }
  const folder = listed.split('\n').find((path) => path.endsWith(`/${root}`))
  if (!folder) throw new Error(`${debianPackage} has no folder ${root}.`)
  return folder
}

export function readTasks(dir: string): Task[] {
  return readdirSync(dir)
    .filter((file) => file.endsWith('.json'))
    .toSorted()
    .map((file) => {
      const task = taskFile.parse(JSON.parse(readFileSync(join(dir, file), 'utf8')))
      return { ...task, name: basename(file, '.json'), folder: folderOf(task.package, task.root) }
    })
}

export interface Recall {
  readonly atBudget: number
  readonly atHalf: number
}

/** `requested` lists every page that was asked for, in order. Examples cost nothing and never count. */
export function recallOf({ relevant, positives, negatives, budget }: Task, requested: string[]): Recall {
  const examples = new Set([...positives, ...negatives])
  const wanted = new Set(relevant.filter((path) => !examples.has(path)))
  const counted = requested.filter((path) => !examples.has(path))
  const within = (pages: number): number =>
    new Set(counted.slice(0, pages).filter((path) => wanted.has(path))).size / wanted.size
  return { atBudget: within(budget), atHalf: within(Math.floor(budget / 2)) }
}

export function meanRecall(recalls: Recall[]): Recall {
  const mean = (key: keyof Recall): number =>
    recalls.reduce((sum, each) => sum + each[key], 0) / recalls.length
  return { atBudget: mean('atBudget'), atHalf: mean('atHalf') }
}
