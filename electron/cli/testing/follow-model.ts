import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { seededRandom } from '../../engine/recommend/testing/simulation.ts'
import { digest, digestsIn, MIB, noise } from '../../engine/testing/content.ts'
import { visibleIn } from '../../engine/transfer/follow/testing/following.ts'

const NAMES = ['a', 'A', 'b', 'c', 'd', 'e', 'f']

/** One of the owner's files, through its edits and renames. `unsure`: both a name and a content may say that it was deleted. */
interface File {
  path: string
  content: string
  deleted?: 'yes' | 'unsure'
  changes: Set<string>
}

/** What the owner and the follower do, and what must then be on the follower's disk, worked out apart from the engine. */
export class Model {
  readonly files: File[] = []
  readonly own = new Map<string, string>()
  readonly deletedPaths = new Set<string>()
  /** Every content that was ever whole anywhere, and those that the follower must still have. */
  readonly whole = new Set<string>()
  readonly kept = new Set<string>()
  readonly random: () => number
  readonly source: string
  copy = ''
  /** The follower's paths at the last check. */
  former = new Set<string>()

  constructor(seed: number, source: string) {
    this.random = seededRandom(seed)
    this.source = source
  }

  pick<Item>(items: Item[]) {
    return items[Math.floor(this.random() * items.length)]!
  }

  write(root: string, path: string) {
    const bytes = noise(this.random() < 0.15 ? 2 * MIB + 5 : 300, `${this.whole.size}`)
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), bytes)
    this.whole.add(digest(bytes))
    return digest(bytes)
  }

  freePath(root: string) {
    for (;;) {
      const names = Array.from({ length: 1 + Math.floor(this.random() * 3) }, () => this.pick(NAMES))
      const isBlocked = names.some((_, at) => {
        const stats =
          existsSync(join(root, ...names.slice(0, at + 1))) && statSync(join(root, ...names.slice(0, at + 1)))
        return stats && (at === names.length - 1 || stats.isFile())
      })
      if (!isBlocked) return names.join('/')
    }
  }

  rename(from: string, to: string) {
    if (existsSync(join(this.source, to)) || to.startsWith(`${from}/`)) return
    mkdirSync(dirname(join(this.source, to)), { recursive: true })
    renameSync(join(this.source, from), join(this.source, to))
    for (const file of this.within(from)) {
      file.path = to + file.path.slice(from.length)
      file.changes.add('renamed')
    }
  }

  within(path: string) {
    return this.files.filter((file) => `${file.path}/`.startsWith(`${path}/`))
  }

  add(path = this.freePath(this.source)) {
    this.files.push({ path, content: this.write(this.source, path), changes: new Set() })
  }

  remove(path: string) {
    rmSync(join(this.source, path), { recursive: true })
    for (const file of this.within(path)) this.files.splice(this.files.indexOf(file), 1)
  }

  ownerActs() {
    const [file, other] = [this.pick(this.files), this.pick(this.files)]
    const [{ path }, { path: otherPath }] = [file, other]
    const upper = path.includes('/') ? dirname(path) : path
    this.pick<() => unknown>([
      () => this.add(),
      () => [this.add(), this.add()],
      () => [(file.content = this.write(this.source, path)), file.changes.add('edited')],
      () => this.rename(this.pick([path, upper]), this.freePath(this.source)),
      () =>
        this.rename(
          path,
          path.replace(/.$/, (last) => (last < 'a' ? last.toLowerCase() : last.toUpperCase())),
        ),
      () =>
        file !== other && [this.rename(path, 't'), this.rename(otherPath, path), this.rename('t', otherPath)],
      () => [this.remove(path), this.add(`${path}/a`)],
      () => [this.remove(upper), this.add(upper), this.add()],
      () => [this.remove(path), this.add()],
    ])()
  }

  followerActs() {
    const visible = visibleIn(this.copy)
    const file = this.pick(this.files.filter(({ path, content }) => visible[path] === content))
    const act = this.pick(['add', 'edit', 'delete'])
    const path = act === 'add' ? this.freePath(this.copy) : file.path
    if (act !== 'add') this.kept.delete(file.content)
    if (act === 'edit') file.deleted = 'unsure'
    if (act !== 'delete') return void this.own.set(path, this.write(this.copy, path))
    rmSync(join(this.copy, path))
    this.deletedPaths.add(path)
    file.deleted = 'yes'
  }
}

export function checkWhole(model: Model) {
  const visible = visibleIn(model.copy)
  expect(Object.entries(visible).filter(([, content]) => !model.whole.has(content))).toEqual([])
  expect(visible).toMatchObject(Object.fromEntries(model.own))
  return visible
}

export function checkSettled(model: Model, mirrors: boolean) {
  const visible = checkWhole(model)
  const contents = Object.values(visible)
  const isContested = (path: string) =>
    [...model.own.keys()].some((own) => `${path}/`.startsWith(`${own}/`) || own.startsWith(`${path}/`))
  for (const file of model.files) {
    const { path, content, changes } = file
    const hasOtherName = changes.has('renamed') && model.deletedPaths.has(path)
    if (
      file.deleted
        ? changes.has('renamed') && (changes.size > 1 || model.former.has(path))
        : model.deletedPaths.has(path)
    )
      file.deleted = 'unsure'
    if (hasOtherName) file.deleted = 'unsure'
    if (file.deleted === 'yes') model.deletedPaths.add(path)
    if (file.deleted === 'yes') expect(contents, `deleted ${path}`).not.toContain(content)
    else if (file.deleted && !contents.includes(content)) model.deletedPaths.add(path)
    else if (isContested(path)) expect(contents, `contested ${path}`).toContain(content)
    else expect(visible[path], path).toBe(content)
    changes.clear()
  }
  expect(new Set(contents).size, 'no file twice').toBe(contents.length)
  const wanted = new Set([...model.files.map(({ content }) => content), ...model.own.values()])
  if (mirrors) expect(Object.entries(visible).filter(([, content]) => !wanted.has(content))).toEqual([])
  expect([...model.kept.difference(new Set(Object.values(digestsIn(model.copy))))], 'lost').toEqual([])
  for (const content of contents) model.kept.add(content)
  model.former = new Set(Object.keys(visible))
}
