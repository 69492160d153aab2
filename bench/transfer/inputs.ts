import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { MIB, noise } from '../../electron/engine/testing/content.ts'

export interface Input {
  readonly name: string
  readonly path: string
  readonly bytes: number
}

export function largeFile(dir: string, mebibytes: number): Input {
  const path = join(dir, `large-${mebibytes}.bin`)
  const fd = openSync(path, 'w')
  for (let written = 0; written < mebibytes; written++) writeSync(fd, noise(MIB, `${path} ${written}`))
  closeSync(fd)
  return { name: `One ${mebibytes} MiB file`, path, bytes: mebibytes * MIB }
}

/** A hundred to a folder. */
export function manyFiles(
  dir: string,
  count: number,
  file: (index: number) => { name: string; content: Uint8Array },
): Input {
  const path = join(dir, `files-${count}`)
  let bytes = 0
  for (let index = 0; index < count; index++) {
    const folder = join(path, `box ${Math.floor(index / 10_000)}`, `folder ${Math.floor(index / 100)}`)
    if (index % 100 === 0) mkdirSync(folder, { recursive: true })
    const { name, content } = file(index)
    writeFileSync(join(folder, name), content)
    bytes += content.length
  }
  return { name: `${count.toLocaleString('en')} files`, path, bytes }
}

export function smallFiles(dir: string): Input {
  const size = (index: number): number => 4096 + (noise(4, `size ${index}`).readUInt32LE() % 61_441)
  return manyFiles(dir, 10_000, (index) => ({
    name: `${index}.bin`,
    content: noise(size(index), `${index}`),
  }))
}
