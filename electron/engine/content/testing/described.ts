import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describeFile } from '../describe.ts'

/** Describes these bytes as a file on disk. */
export async function described(name: string, content: Uint8Array | string) {
  const folder = mkdtempSync(join(tmpdir(), 'shelfmate-describe-'))
  try {
    writeFileSync(join(folder, name), content)
    return await describeFile(join(folder, name), name, Buffer.byteLength(content))
  } finally {
    rmSync(folder, { recursive: true })
  }
}
